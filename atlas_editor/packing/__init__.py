"""Items in, places out. This package knows sizes, and never files."""
