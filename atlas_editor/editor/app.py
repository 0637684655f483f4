"""Starting the editor."""

import gc
import sys
from pathlib import Path

from platformdirs import user_data_path
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from atlas_editor.editor.properties import configured
from atlas_editor.editor.theme import apply_theme
from atlas_editor.editor.window import MainWindow

_COLLECT_MS = 250


def run(paths: list[Path]) -> int:
    app = QApplication(sys.argv[:1])
    app.setApplicationName("Atlas Editor")
    apply_theme(app)
    collect_on_this_thread(app)
    window = MainWindow(user_data_path("atlas-editor", appauthor=False))
    window.show()

    def open_all() -> None:
        for path in (*window.workspace.recovery.origins(), *paths):
            window.workspace.open(path)

    # After the first paint, so that the window is there at once.
    QTimer.singleShot(0, open_all)
    return app.exec()


def collect_on_this_thread(app: QApplication) -> None:
    """Python collects garbage on whichever thread allocates, but a widget must die on this one.

    Only young objects are looked at: going through numba's would stall the window.
    """
    gc.disable()
    timer = configured(QTimer(app), interval=_COLLECT_MS)
    timer.timeout.connect(lambda: gc.collect(1))
    timer.start()
