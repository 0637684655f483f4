import queue

import numpy as np
import pytest

from atlas_editor import AtlasError
from atlas_editor.runtime import Loader
from tests.support.art import noise, save


@pytest.fixture
def base(art):
    return save(art, {"a.png": noise(4, 4), "ui/b.png": noise(2, 3)})


def test_loads_are_shared_counted_and_released_late(base):
    now = [0]
    loader = Loader(base, linger_seconds=5, clock=lambda: now[0])
    with loader.load("ui/b.png", "menu") as one, loader.load("ui/b.png", "hud") as other:
        assert one.pixels is other.pixels
        assert np.array_equal(one.pixels, noise(2, 3))
        (line,) = loader.listing()
        assert (line.key, line.holders, line.bytes) == ("ui/b.png", ("menu", "hud"), 24)
    one.release()
    assert [line.state for line in loader.listing()] == ["lingering"]
    now[0] = 5
    assert loader.listing() == []


def test_a_patch_overrides_the_base_even_if_it_comes_later(base, tmp_path):
    loader = Loader(base, tmp_path / "patch")
    old = loader.load("a.png")
    save(tmp_path / "patch", {"a.png": noise(5, 5), "c.png": noise(1, 1)})
    loader.rescan()
    assert loader.names == ["a.png", "c.png", "ui/b.png"]
    assert np.array_equal(loader.load("a.png").pixels, noise(5, 5))
    assert np.array_equal(old.pixels, noise(4, 4))


def test_a_background_load_reports_progress_and_calls_back(base):
    steps, finished = [], queue.Queue()
    loader = Loader(base)
    loader.load_in_background(
        [*loader.names, "a.png"], progress=lambda *step: steps.append(step), done=finished.put
    )
    assert list(finished.get(timeout=30).result()) == ["a.png", "ui/b.png"]
    assert steps == [(1, 2), (2, 2)]
    assert [line.references for line in loader.listing()] == [1, 1]


def test_a_failed_load_names_the_file_and_holds_nothing(base):
    (base / "z.png").write_bytes(b"junk")
    loader = Loader(base)
    with pytest.raises(AtlasError, match=r"z\.png"):
        loader.load_in_background(loader.names).result(30)
    assert {line.state for line in loader.listing()} == {"lingering"}
    with pytest.raises(AtlasError, match=r'Did you mean "ui/b\.png"'):
        loader.load("ui/b")
