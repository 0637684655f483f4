import numpy as np
import pytest

from atlas_editor import Settings, pack
from tests.support.art import load, shown
from tests.support.json_atlas import rebuild

pytestmark = pytest.mark.data

FEWEST_PIXELS_OF_ANY_PEER = {
    "ui": 6_876_284,
    "character": 1_399_165,
    "kenney": 2_886_117,
    "pixel-art": 514_088,
    "large": 16_640_440,
}


@pytest.mark.parametrize("name", FEWEST_PIXELS_OF_ANY_PEER)
def test_every_sprite_is_rebuilt_from_fewer_pixels_than_any_peer_needs(data, out, name):
    folder = data / "sprites" / name
    report = pack(folder, out, Settings(rotate=True))
    rebuilt = rebuild(out)
    assert rebuilt.keys() == {path.relative_to(folder).as_posix() for path in folder.rglob("*.png")}
    for key, pixels in rebuilt.items():
        assert np.array_equal(shown(pixels), shown(load(folder / key))), key
    assert sum(page.area for page in report.pages["json"]) < FEWEST_PIXELS_OF_ANY_PEER[name]


def test_all_of_pngsuite_is_rebuilt(data, out):
    pack(data / "pngsuite", out)
    rebuilt = rebuild(out)
    with np.load(data / "pngsuite-expected.npz") as expected:
        assert rebuilt.keys() == set(expected)
        wrong = [
            name
            for name, pixels in rebuilt.items()
            if np.abs(shown(pixels).astype(int) - shown(expected[name])).max() > 1
        ]
    assert wrong == []
