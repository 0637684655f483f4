"""The application's icon, as rendered from `resources/icon`."""

from pathlib import Path

NAME = "atlas-editor"
"""Of the icon in a Linux theme, and of the desktop entry."""
SIZE = 512
PNG = Path(__file__).with_name("icon.png")
ICO = Path(__file__).with_name("icon.ico")
