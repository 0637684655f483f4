"""Exporting an open atlas, on request or after every change."""

from pathlib import Path

from PySide6.QtCore import QObject, Signal

from atlas_editor.editor.document import AtlasDocument
from atlas_editor.editor.jobs import Lane
from atlas_editor.export.exporting import export
from atlas_editor.export.report import Report
from atlas_editor.workers import Progress


class Exporter(QObject):
    exported = Signal(object)
    """With the Report."""
    rehearsed = Signal(object)
    """With the Report of a dry run."""

    def __init__(self, document: AtlasDocument) -> None:
        super().__init__(document)
        self.automatic = False
        self.requested = False
        """Whether the user asked for the latest export, and so waits for its outcome."""
        self.lane = Lane(self)
        self.lane.done.connect(self._finish)
        self._document = document
        self._dry_run = False
        document.atlas_changed.connect(self._follow)

    def export(
        self, *, overwrite: bool = False, repack: bool = False, dry_run: bool = False
    ) -> None:
        self.requested = True
        self._submit(overwrite, repack, dry_run)

    def _follow(self) -> None:
        document = self._document
        if self.automatic and document.spec.output and not document.error:
            self.requested = False
            self._submit(False, False, False)

    def _submit(self, overwrite: bool, repack: bool, dry_run: bool) -> None:
        spec, holdings, memo = self._document.spec, self._document.holdings, self._document.memo

        def job(progress: Progress) -> Report:
            return export(
                spec,
                Path(spec.output or ""),
                overwrite=overwrite,
                repack=repack,
                dry_run=dry_run,
                # The disk as it is now, even if the watcher has not spoken yet.
                inputs=holdings.inputs(spec, None, progress),
                memo=memo.branch(),
                progress=progress,
            )

        self._dry_run = dry_run
        self.lane.submit(job)

    def _finish(self, report: Report) -> None:
        if self._dry_run:
            self.rehearsed.emit(report)
            return
        self.exported.emit(report)
        if report.written:
            self._document.rescan()  # A kept layout now follows this export.
