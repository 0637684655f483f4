"""Writing gitignore-style patterns."""

import re

_SPECIAL = re.compile(r"[\\*?\[\]]| $")


def exactly(path: str) -> str:
    """The pattern of one path below a source, whatever characters it has."""
    return "/" + _SPECIAL.sub(r"\\\g<0>", path)
