"""Numbers as data files hold them."""


def tidy(value: float, places: int = 6) -> float:
    """Rounded, and an int where it is whole."""
    rounded = round(value, places)
    return int(rounded) if rounded == int(rounded) else rounded


def decimal(value: float, places: int = 6) -> str:
    """Never with an exponent, which not every loader reads."""
    return f"{tidy(value, places):.{places}f}".rstrip("0").rstrip(".")
