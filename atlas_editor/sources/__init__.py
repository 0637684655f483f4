"""From folders to decoded images."""
