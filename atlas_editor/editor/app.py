"""Starting the editor."""

import gc
from pathlib import Path

from platformdirs import user_data_path
from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from atlas_editor.editor.instance import Instance
from atlas_editor.editor.properties import configured
from atlas_editor.editor.right_of_way import PaintsFirst
from atlas_editor.editor.theme import apply_theme
from atlas_editor.editor.window import MainWindow
from atlas_editor.integration import icon

_COLLECT_MS = 50


def run(paths: list[Path], instance: Instance) -> int:
    # Desktops match a window to its menu entry by this name, whatever the program is called.
    app = QApplication([icon.NAME])
    app.setDesktopFileName(icon.NAME)
    app.setWindowIcon(QIcon(str(icon.PNG)))
    app.setApplicationName("Atlas Editor")
    apply_theme(app)
    collect_on_this_thread(app)
    window = MainWindow(user_data_path("atlas-editor", appauthor=False))
    PaintsFirst(window)
    window.show()

    def open_all() -> None:
        # While another window runs, the unsaved edits are its own.
        unsaved = window.workspace.recovery.origins() if instance.is_first else []
        for path in (*unsaved, *paths):
            window.workspace.open(path)

    def open_handed_over(more: list[Path]) -> None:
        window.setWindowState(window.windowState() & ~Qt.WindowState.WindowMinimized)
        window.raise_()
        window.activateWindow()
        for path in more:
            window.workspace.open(path)

    # After the first paint, so that the window is there at once.
    QTimer.singleShot(0, open_all)
    instance.asked.connect(open_handed_over)
    instance.listen()
    return app.exec()


def collect_on_this_thread(app: QApplication) -> None:
    """Python collects garbage on whichever thread allocates, but a widget must die on this one.

    Only young objects are looked at: going through numba's would stall the window.
    """
    gc.disable()
    timer = configured(QTimer(app), interval=_COLLECT_MS)
    timer.timeout.connect(lambda: gc.collect(1))
    timer.start()
