"""One module for each command, with a `command` in it.

`--help` imports them all, so each imports the backend only inside its function.
"""
