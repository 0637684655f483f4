"""One module for each format, named as users name it, with a `FORMAT` in it."""
