"""Numbers as people read them."""


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def memory(size: float) -> str:
    """Bytes in binary units, as engines' profilers show them."""
    if abs(size) < 1024:
        return f"{size:.0f} B"
    return f"{size / 1024:.1f} KB" if abs(size) < 2**20 else f"{size / 2**20:.1f} MB"
