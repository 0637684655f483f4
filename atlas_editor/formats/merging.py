"""Reading back a file that the engine edits too."""

from collections.abc import Iterator
from contextlib import contextmanager

from atlas_editor.errors import AtlasError
from atlas_editor.sprites.clips import Clip


@contextmanager
def reading(file: str) -> Iterator[None]:
    """Report a ValueError as a damaged file, so that what is in it is not written over."""
    try:
        yield
    except (ValueError, RecursionError) as problem:
        raise AtlasError(
            f"{file} in the output folder cannot be updated: {problem}. Restore it, or delete it "
            "and lose the ids and settings in it."
        ) from None


def text_of(data: bytes | None) -> str:
    return (data or b"").decode("utf-8-sig").replace("\r\n", "\n")


def give_way(clip: Clip, file: str) -> None:
    """The artist has an animation of the clip's name. Only a guessed clip can be done without."""
    if not clip.guessed:
        raise AtlasError(
            f'{file} in the output folder holds an animation "{clip.name}" that no export wrote, '
            "and the clip of that name would replace it. Rename one of them."
        )
