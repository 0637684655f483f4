import pytest

from benchmarks.runtime import packing_by_trace, read_sizes, tuned_over_laya

pytestmark = pytest.mark.data


def test_tuned_uploads_less_than_laya_with_no_more_draw_calls(data):
    sizes = read_sizes(sorted((data / "sprites").iterdir()))
    for zipf, most in (True, 0.6), (False, 0.8):
        uploads, draw_calls = tuned_over_laya(sizes, 4, zipf=zipf)
        assert uploads <= most
        assert draw_calls <= 1


def test_packing_by_trace_halves_the_draw_calls(data, tmp_path):
    before, after = packing_by_trace(data / "sprites" / "large", tmp_path / "t.jsonl", "shared")
    assert after[0] <= before[0] / 2
    assert after[1] <= before[1] + 1
