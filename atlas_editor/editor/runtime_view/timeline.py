"""Moving through the steps of a run. Each upload is one, and so is each frame's end."""

from bisect import bisect_right

from PySide6.QtCore import QSignalBlocker, QSize, Qt, QTimer
from PySide6.QtWidgets import QSlider, QToolBar

from atlas_editor.editor.icons import icon
from atlas_editor.editor.properties import configured
from atlas_editor.editor.text import label
from atlas_editor.runtime.simulation import Run

_TICK_MS, _TICKS_A_PLAY = 50, 600


class Timeline(QToolBar):
    def __init__(self) -> None:
        super().__init__()
        self.setIconSize(QSize(16, 16))
        self._run: Run | None = None
        self._timer = configured(QTimer(self), interval=_TICK_MS)
        self._timer.timeout.connect(self._advance)
        self.slider = configured(QSlider(Qt.Orientation.Horizontal), maximum=0)
        self.slider.valueChanged.connect(self._describe)
        self.caption = configured(label(), minimumWidth=150, indent=6)
        self.addAction(icon("back"), "One step back", lambda: self._move(-1))
        self.play = configured(self.addAction(icon("play"), "Play"), checkable=True)
        self.play.toggled.connect(self._play)
        self.addAction(icon("forward"), "One step on", lambda: self._move(1))
        self.next_eviction = self.addAction("Next Eviction", self._go_to_eviction)
        self.addWidget(self.slider)
        self.addWidget(self.caption)

    def show_run(self, run: Run | None) -> None:
        """Presets differ in their steps, so the place is kept by frame. The slider stays quiet."""
        before, self._run, step = self._run, run, self.slider.value()
        self.setEnabled(run is not None)
        if run is None:
            self.play.setChecked(False)
        elif run is not before:
            frame = before.frame_at(step) if before and step < before.steps else run.steps
            step = run.last_steps[min(frame, len(run.last_steps) - 1)]
            with QSignalBlocker(self.slider):
                configured(self.slider, maximum=run.steps, pageStep=run.steps // 20 + 1, value=step)
            self.next_eviction.setEnabled(bool(run.eviction_steps))
        self._describe()

    def go_to_frame(self, frame: int) -> None:
        if self._run:
            self.slider.setValue(self._run.last_steps[frame])

    def _go_to_eviction(self) -> None:
        """After the last comes the first."""
        if self._run and (steps := self._run.eviction_steps):
            self.slider.setValue(steps[bisect_right(steps, self.slider.value()) % len(steps)])

    def _describe(self) -> None:
        if run := self._run:
            frame = run.frame_at(self.slider.value())
            self.caption.setText(f"Frame {frame + 1:,} of {len(run.last_steps):,}")
        else:
            self.caption.clear()

    def _play(self, playing: bool) -> None:
        self.play.setIcon(icon("pause" if playing else "play"))
        if not playing:
            self._timer.stop()
            return
        if self.slider.value() == self.slider.maximum():
            self.slider.setValue(0)
        self._timer.start()

    def _advance(self) -> None:
        self._move(self.slider.maximum() // _TICKS_A_PLAY + 1)
        self.play.setChecked(self.isVisible() and self.slider.value() < self.slider.maximum())

    def _move(self, steps: int) -> None:
        self.slider.setValue(self.slider.value() + steps)
