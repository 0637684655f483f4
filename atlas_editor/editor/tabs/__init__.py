"""What fills the middle of the window. Each module here with a `TAB` opens some kind of path."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtGui import QUndoStack
from PySide6.QtWidgets import QWidget

from atlas_editor.discovery import modules

if TYPE_CHECKING:
    from atlas_editor.editor.canvas.canvas import Canvas
    from atlas_editor.editor.document import AtlasDocument
    from atlas_editor.editor.tabs.atlas import AtlasTab
    from atlas_editor.editor.workspace import Workspace


class Tab(QWidget):
    changed = Signal()
    """Its title or its status line."""

    def __init__(self, workspace: "Workspace", path: Path) -> None:
        super().__init__()
        self.workspace, self.path = workspace, path
        self.document: AtlasDocument | None = None
        """The atlas that the panels work on while this tab is in front."""
        self.canvas: Canvas | None = None
        """What the View menu zooms."""
        self.undo_stack: QUndoStack | None = None
        self.source: AtlasTab | None = None
        """For another view of an open atlas: the tab that saves and exports it."""

    def title(self) -> str:
        return self.path.name

    def status(self) -> str:
        """Figures for the status bar."""
        return ""

    def shows(self, path: Path) -> bool:
        return path == self.path

    def reopen(self) -> None:
        """A path that it `shows` was opened again."""
        self.workspace.activate(self)

    def show_canvas(self) -> None:
        """Bring the canvas into view, if the tab can show something else in its place."""

    def export(self) -> None:
        """Ctrl+E."""
        self.workspace.say("This tab has nothing to export.")

    def may_close(self, *, with_others: bool = False) -> bool:
        """Ask about unsaved work. `with_others` says that the tabs which share it close too."""
        return True

    def release(self) -> None:
        """Give back what it holds. Its lanes are closed already."""


@dataclass(frozen=True, kw_only=True)
class TabKind:
    suffixes: tuple[str, ...]
    """For file dialogs and the folder browser."""
    accepts: Callable[[Path], bool]
    open: Callable[["Workspace", Path], Sequence[Tab]]
    """May raise AtlasError. Anything slow belongs in a lane of the tab."""
    order: int = 0
    """The lowest that accepts a path opens it."""


def tab_kinds() -> list[TabKind]:
    kinds = [module.TAB for module in modules(__name__) if hasattr(module, "TAB")]
    return sorted(kinds, key=lambda kind: kind.order)


def openable_suffixes() -> list[str]:
    from atlas_editor.pipeline.containers import containers

    kinds = [kind.suffixes for kind in tab_kinds()] + [one.suffixes for one in containers()]
    return sorted({suffix for suffixes in kinds for suffix in suffixes})
