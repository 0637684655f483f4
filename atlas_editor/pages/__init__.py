"""From a layout to pixels, and from pixels to files."""
