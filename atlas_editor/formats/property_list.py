"""Apple's property lists, in which Cocos keeps atlases, clips and particle effects."""

import plistlib
from typing import Any

from atlas_editor.errors import AtlasError


def parse_plist(data: bytes) -> Any:
    """An error is the end of a sentence that starts with the file's name."""
    try:
        if data.startswith(b"bplist"):
            return plistlib.loads(data)
        return plistlib.loads(data.lstrip(), fmt=plistlib.FMT_XML)
    except Exception as problem:  # plistlib raises almost anything on damaged data.
        raise AtlasError(
            f"is not a valid property list: {str(problem)[:200]}. Mend it, or export it again."
        ) from None
