"""The meshes of an atlas as lines to draw, for the layers that show them."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from PySide6.QtGui import QPainterPath

from atlas_editor.editor.canvas.mesh_paths import mesh_paths
from atlas_editor.editor.canvas.scene import Scene
from atlas_editor.editor.jobs import Lane
from atlas_editor.pipeline.describe import frame_of
from atlas_editor.pipeline.overdraw import DrawCosts
from atlas_editor.workers import Progress

if TYPE_CHECKING:
    from atlas_editor.editor.canvas.atlas_canvas import AtlasCanvas


@dataclass(frozen=True, eq=False)
class Wires:
    """By region, in scene coordinates."""

    scene: Scene
    outlines: dict[int, QPainterPath]
    inner_edges: dict[int, QPainterPath]
    costs: DrawCosts


def _wires(scene: Scene, progress: Progress) -> Wires:
    atlas = scene.atlas
    wires = Wires(scene, {}, {}, DrawCosts(atlas))
    for index, region in enumerate(atlas.cast.regions):
        progress("Drawing meshes", index, len(atlas.cast.regions))
        name = region.sprite.name
        if not ((place := atlas.placement(name)) and (mesh := atlas.mesh(name))):
            continue
        frame, origin = frame_of(region.sprite, name, place), scene.pages[place.page].topLeft()
        wires.outlines[index], wires.inner_edges[index] = mesh_paths(mesh, frame, origin)
    return wires


class WireMaker(Lane):
    """The wires are made in the background, when a scene's are first asked for."""

    def __init__(self, canvas: "AtlasCanvas") -> None:
        super().__init__(canvas)
        self._canvas = canvas
        self._asked: Scene | None = None
        self._wires: Wires | None = None
        self.done.connect(self._take)
        canvas.pages.scene_changed.connect(self._forget)

    def wires(self, scene: Scene) -> Wires | None:
        """None without shapes, and until they are ready. The canvas is then painted again."""
        if scene.atlas.shapes and scene.pages and scene is not self._asked:
            self._asked = scene
            self.submit(lambda progress: _wires(scene, progress))
        return self._wires

    def _take(self, wires: Wires) -> None:
        self._wires = wires
        self._canvas.update()

    def _forget(self) -> None:
        self.cancel()
        self._asked = self._wires = None


def wire_maker_of(canvas: "AtlasCanvas") -> WireMaker:
    found = canvas.findChild(WireMaker)
    return found if isinstance(found, WireMaker) else WireMaker(canvas)
