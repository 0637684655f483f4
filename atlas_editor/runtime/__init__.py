"""A dynamic atlas and an image loader for games, and a simulation of the engines' own."""

from atlas_editor.runtime.admission import Admission
from atlas_editor.runtime.atlas import Change, DynamicAtlas, Handle
from atlas_editor.runtime.eviction import DropOldestPage, NeverEvict
from atlas_editor.runtime.loader import Asset, Loader
from atlas_editor.runtime.open_page import OpenLeastUsedPage
from atlas_editor.runtime.placement import CellGrid, Shelves, max_rects
from atlas_editor.runtime.presets import PRESETS, Preset
from atlas_editor.runtime.simulation import simulate
from atlas_editor.runtime.trace import Trace, read_trace

__all__ = [
    "PRESETS",
    "Admission",
    "Asset",
    "CellGrid",
    "Change",
    "DropOldestPage",
    "DynamicAtlas",
    "Handle",
    "Loader",
    "NeverEvict",
    "OpenLeastUsedPage",
    "Preset",
    "Shelves",
    "Trace",
    "max_rects",
    "read_trace",
    "simulate",
]
