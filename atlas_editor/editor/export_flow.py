"""The questions and answers round an export."""

from dataclasses import replace

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QFileDialog

from atlas_editor.editor.document import AtlasDocument
from atlas_editor.editor.exporter import Exporter
from atlas_editor.editor.text import ask
from atlas_editor.editor.workspace import Workspace
from atlas_editor.errors import AtlasError, InTheWayError
from atlas_editor.export.report import Report
from atlas_editor.project.spec import absolute
from atlas_editor.wording import counted


class ExportFlow(QObject):
    def __init__(self, workspace: Workspace, document: AtlasDocument) -> None:
        super().__init__(document)
        self.exporter = Exporter(document)
        self._workspace, self._document = workspace, document
        self._repack = False
        self.exporter.exported.connect(self._report)
        self.exporter.rehearsed.connect(self._confirm)
        self.exporter.lane.failed.connect(self._refused)
        workspace.track(self.exporter.lane)

    def export(self, *, elsewhere: bool = False, repack: bool = False) -> None:
        if not self.has_output(ask_anyway=elsewhere):
            return
        self._repack = repack
        atlas = self._document.atlas
        # Someone who keeps a layout is shown what will move before it does.
        gives_up = atlas and atlas.variant.settings.keep_layout and not atlas.kept_in_place
        self.exporter.export(repack=repack, dry_run=repack or bool(gives_up))

    def toggle_automatic(self) -> bool:
        self.exporter.automatic = not self.exporter.automatic and self.has_output()
        if self.exporter.automatic:
            self.export()
        return self.exporter.automatic

    def has_output(self, *, ask_anyway: bool = False) -> bool:
        spec = self._document.spec
        if spec.output and not ask_anyway:
            return True
        start = spec.output or self._document.project.origin.parent
        chosen = QFileDialog.getExistingDirectory(self._workspace.window, "Export To", str(start))
        if chosen:
            self._document.edit("Set Output", replace(spec, output=absolute(chosen)))
        return bool(chosen)

    def _confirm(self, report: Report) -> None:
        moved = report.changes.changed_page if report.changes else ()
        question = (
            f"{counted(len(moved), 'sprite')} will change page. "
            "In Unity, that breaks the references to them."
        )
        if not moved or ask(self._workspace.window, question, "Export", details="\n".join(moved)):
            self.exporter.export(repack=self._repack)

    def _report(self, report: Report) -> None:
        self._workspace.say("  ".join([report.summary, *report.notes]))

    def _refused(self, error: AtlasError) -> None:
        if not self.exporter.requested:
            self._workspace.say(f"Not exported: {error}")
        elif not isinstance(error, InTheWayError):
            self._workspace.tell(str(error))
        elif ask(self._workspace.window, str(error), "Overwrite"):
            self.exporter.export(overwrite=True, repack=self._repack)
