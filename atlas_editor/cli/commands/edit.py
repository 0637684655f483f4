"""`atlas-editor [PATH]`."""

from pathlib import Path

import click

from atlas_editor.cli.options import PATH
from atlas_editor.display import has_display, install_command, missing_packages
from atlas_editor.errors import AtlasError


@click.command("edit", short_help="Open the editor. A PATH by itself does the same.")
@click.argument("paths", nargs=-1, type=PATH, metavar="[PATH]...")
def command(paths: tuple[Path, ...]) -> None:
    """Open the editor on a folder, project file, exported atlas, effect or mesh."""
    for path in paths:
        if not path.exists():
            raise AtlasError(f"{path} does not exist. Check the path, or see atlas-editor --help.")
    if not has_display():
        raise AtlasError(
            "There is no display to open the editor on.\n"
            "To pack without it, run: atlas-editor pack FOLDER -o DIR"
        )
    if missing := missing_packages():
        raise AtlasError(
            "The editor needs system libraries that are missing. On Debian or Ubuntu, run:\n"
            + install_command(missing)
        )
    from atlas_editor.editor.app import run

    raise click.exceptions.Exit(run(list(paths)))
