"""One line that says what is wrong, and takes no room otherwise."""

from collections.abc import Callable

from PySide6.QtWidgets import QFrame, QHBoxLayout, QPushButton, QSizePolicy

from atlas_editor.editor.text import label, tooltip


class Banner(QFrame):
    def __init__(self, button: str, pressed: Callable[[], object]) -> None:
        super().__init__()
        self.setStyleSheet("Banner { background: #4a2729; }")
        self.message = label()
        self.message.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        more = QPushButton(button)
        more.clicked.connect(lambda: pressed())
        row = QHBoxLayout(self)
        row.setContentsMargins(8, 3, 4, 3)
        row.addWidget(self.message, 1)
        row.addWidget(more)
        self.hide()

    def show_text(self, text: str) -> None:
        self.message.setText(text)
        self.message.setToolTip(tooltip(text))
        self.setVisible(bool(text))
