"""`backdrop`: a large opaque picture, which is better left loose."""

from atlas_editor.audit.finding import LEAVE_OUT, Finding, Fix
from atlas_editor.audit.subject import LOOSE, Subject

KIND = "backdrop"
# 640×480 is a screen; 512×512 is as likely a tile or a portrait.
_LEAST_PIXELS = 300_000
_LEAST_SIDE = 256

LOOSE_FIX = Fix(
    title="Leave Out", game="The game must load it as a texture of its own.", rule=LEAVE_OUT
)


def find(subject: Subject) -> Finding | None:
    size = subject.size
    if subject.profile.opaque < size.area or size.area < _LEAST_PIXELS or min(size) < _LEAST_SIDE:
        return None
    reason = (
        f"It is an opaque picture of {size}. Left loose, it still takes memory, but only while it "
        "shows, and can be compressed without alpha."
    )
    return subject.finding(KIND, reason, LOOSE_FIX, LOOSE)
