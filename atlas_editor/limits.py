"""Input past these limits is refused from its header or its count."""

MAX_SIDE = 16_384
MAX_SPRITES = 100_000
