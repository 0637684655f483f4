"""**Preview Atlas** in the right-click menus of file managers, for the current user."""
