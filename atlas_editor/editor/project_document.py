"""An open project: its atlases' settings and rules, one undo stack, and its file."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from atlas_editor.editor.jobs import Lane
from atlas_editor.editor.recovery import Recovery
from atlas_editor.editor.right_of_way import ui_first
from atlas_editor.editor.text import caption
from atlas_editor.editor.watcher import Watcher
from atlas_editor.errors import AtlasError
from atlas_editor.project.reading import PROJECT_FILE, read_project
from atlas_editor.project.spec import AtlasSpec, Project
from atlas_editor.project.writing import save_project

Atlases = tuple[AtlasSpec, ...]


class ProjectDocument(QObject):
    changed = Signal()

    def __init__(self, origin: Path, project: Project, recovery: Recovery, parent: QObject) -> None:
        super().__init__(parent)
        self.origin = project.path or origin
        """The project file, or while there is none, what was opened."""
        self.project = self._saved = project
        self.undo_stack = QUndoStack(self)
        self._recovery = recovery
        self._keeper = Lane(self)
        self._watcher = Watcher(self)
        self._watcher.changed.connect(self._reload)
        self._watcher.watch([project.path] if project.path else [])
        if recovered := recovery.recover(self.origin):
            self.edit("Recover Unsaved Edits", recovered)

    @property
    def modified(self) -> bool:
        return self.project.atlases != self._saved.atlases

    @property
    def usual_path(self) -> Path:
        folder = self.origin if self.origin.is_dir() else self.origin.parent
        return self.project.path or folder / PROJECT_FILE

    def edit(self, text: str, atlases: Atlases, merge: object = None) -> None:
        """One undoable step. Steps in a row with the same `merge` become one."""
        if atlases != self.project.atlases:
            self.undo_stack.push(_Edit(self, text, atlases, merge))

    def save(self, path: Path) -> None:
        """What someone else changed in the file meanwhile is kept, and taken over."""
        save_project(self.project, path, self._saved if path == self._saved.path else None)
        abandoned, self.origin = self.origin, path
        self._recovery.forget(abandoned)
        self._keeper.submit(lambda progress: self._recovery.forget(abandoned))
        self._adopt(read_project(path))
        self._watcher.watch([path])

    def close(self) -> None:
        self._watcher.close()
        self._keeper.close()
        self._recovery.forget(self.origin)

    def show(self, atlases: Atlases) -> None:
        """For undo commands alone."""
        self.project = project = replace(self.project, atlases=atlases)
        origin, recovery = self.origin, self._recovery
        with ui_first():
            self.changed.emit()
        if self.modified:
            self._keeper.submit(lambda progress: recovery.keep(origin, project))
        else:
            self._keeper.submit(lambda progress: recovery.forget(origin))

    def _adopt(self, project: Project) -> None:
        if project.atlases != self.project.atlases:
            # Each step holds whole atlases, so undoing one would also undo the other person's edit.
            self.undo_stack.clear()
        self.project = self._saved = project
        self.undo_stack.setClean()
        self.changed.emit()

    def _reload(self) -> None:
        if self.modified or self.project.path is None:
            return
        try:
            stored = read_project(self.project.path)
        except AtlasError:
            return  # Half typed or half merged. Saving over it is refused, with the reason.
        if stored != self.project:
            self._adopt(stored)


class _Edit(QUndoCommand):
    def __init__(self, document: ProjectDocument, text: str, after: Atlases, merge: object) -> None:
        super().__init__(caption(text))
        self._show, self._merge = document.show, merge
        self._before, self._after = document.project.atlases, after

    def redo(self) -> None:
        self._show(self._after)

    def undo(self) -> None:
        self._show(self._before)

    def id(self) -> int:
        return -1 if self._merge is None else 1

    def mergeWith(self, other: QUndoCommand) -> bool:
        if not isinstance(other, _Edit) or other._merge != self._merge:
            return False
        self._after = other._after
        self.setObsolete(self._after == self._before)
        return True
