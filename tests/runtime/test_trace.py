import json
import random

import pytest

from atlas_editor import AtlasError
from atlas_editor.runtime import Trace, read_trace

CLEAN = '["a.png", "b.png", "b.png"]\n"scene"\n[]\n["é\u2028.png"]\n'


def frames(trace):
    return [list(trace.distinct[index]) for index in trace.order]


@pytest.mark.parametrize(
    "text",
    [CLEAN, "\ufeff" + CLEAN, CLEAN.replace("\n", " \r\n\r\n"), CLEAN.replace("\n", "\r")[:-1]],
)
def test_a_trace_reads_the_same_however_it_was_saved(tmp_path, text):
    (tmp_path / "t").write_bytes(text.encode())
    trace = read_trace(tmp_path / "t")
    assert frames(trace) == [["a.png", "b.png", "b.png"], [], ["é\u2028.png"]]
    assert trace.scenes == {1}


@pytest.mark.parametrize("line", ['["a",', "[1]", '"a"', '[["a"]]', "{}", "[" * 99_999, "9" * 9999])
def test_a_bad_line_is_named(tmp_path, line):
    (tmp_path / "t").write_text(f"[]\n\n{line}\n")
    with pytest.raises(AtlasError, match=r"t, line 3, "):
        read_trace(tmp_path / "t")


def test_a_mutated_trace_is_read_right_or_refused(tmp_path):
    chance, outcomes = random.Random(0), set()
    for _ in range(400):
        data = bytearray(CLEAN.encode())
        at = chance.randrange(len(data))
        data[at : at + chance.randrange(4)] = chance.choices(
            b'[]",\\\n a1\xff', k=chance.randrange(3)
        )
        (tmp_path / "t").write_bytes(data)
        try:
            trace = read_trace(tmp_path / "t")
        except AtlasError:
            outcomes.add("refused")
        else:
            lines = [json.loads(line) for line in data.decode().split("\n") if line.strip()]
            assert frames(trace) == [line for line in lines if line != "scene"]
            outcomes.add("read")
    assert outcomes == {"read", "refused"}


def test_each_frame_and_each_change_of_texture_starts_a_batch():
    trace = Trace.of([["a", "a", "b", "c", "a"], [], ["a"], ["a"]])
    assert trace.draw_calls({}) == [4, 0, 1, 1]
    assert trace.draw_calls({"a": 0, "b": 0}) == [3, 0, 1, 1]


def test_sprites_are_known_by_their_own_or_their_exported_names():
    exported = {"ui/a.png": "game_a", "é.png": "game_é", "x.png": "x1", "x.jpg": "x2"}
    trace = Trace.of([["game_a", "ui/a.png", "ui/a", "e\u0301.png", "x", "other"]])
    assert frames(trace.with_own_names(exported)) == [["ui/a.png"] * 3 + ["é.png", "x", "other"]]


def test_a_name_that_is_both_is_read_like_the_rest_of_the_trace():
    exported = {"a.png": "b_a.png", "b_a.png": "b_b_a.png"}
    for names in ["a.png", "b_a.png"], ["b_a.png", "b_b_a.png"]:
        assert frames(Trace.of([names]).with_own_names(exported)) == [["a.png", "b_a.png"]]
