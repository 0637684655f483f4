"""One export at a time in a folder."""

import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from os.path import expanduser
from pathlib import Path

from atlas_editor.errors import AtlasError
from atlas_editor.hashing import digest_all

_PATIENCE_SECONDS = 300


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Wait for this user's other exports into the folder.

    An SQLite transaction is the standard library's one lock that works on every system and ends
    with its process. Its empty file lies outside the folder, where engines would import it.
    """
    # Folders share 256 locks for each user, so that the files do not pile up.
    user = digest_all([expanduser("~")])[:8]
    bucket = digest_all([str(folder.resolve()).casefold()])[:2]
    path = Path(tempfile.gettempdir(), f"atlas-editor-{user}-{bucket}.lock")
    try:
        connection = sqlite3.connect(path, timeout=_PATIENCE_SECONDS, isolation_level=None)
        connection.execute("PRAGMA journal_mode = OFF")
        connection.execute("BEGIN EXCLUSIVE")
    except sqlite3.Error as problem:
        raise AtlasError(
            f"{folder} cannot be locked for the export ({problem}). "
            f"Wait for other exports to end, and check that {path.parent} can be written to."
        ) from None
    with closing(connection):
        yield
