"""A strip that says what is wrong, and takes no room otherwise."""

from collections.abc import Callable

from PySide6.QtWidgets import QFrame, QHBoxLayout, QPushButton

from atlas_editor.editor.widgets.two_lines import TwoLines


class Banner(QFrame):
    def __init__(self, button: str, pressed: Callable[[], object]) -> None:
        super().__init__()
        self.setStyleSheet("Banner { background: #4a2729; }")
        self.message = TwoLines()
        more = QPushButton(button)
        more.clicked.connect(lambda: pressed())
        row = QHBoxLayout(self)
        row.setContentsMargins(8, 3, 4, 3)
        row.addWidget(self.message, 1)
        row.addWidget(more)
        self.hide()

    def show_text(self, text: str) -> None:
        self.message.show_text(text)
        self.setVisible(bool(text))
