import json
import sys
from xml.dom import minidom

import pytest

from atlas_editor import AtlasError, Rule, Rules, Settings, pack
from tests.formats.independent.model import cut
from tests.support.art import noise, on_canvas, save

IMAGES = {"hero.png": on_canvas(noise(6, 4), 11, 9, 1, 2), "tall.png": noise(3, 7, 1)}


@pytest.fixture
def export(art, out, tmp_path):
    def run(source, file="list.txt.j2", rules=None, **settings):
        (tmp_path / file).write_text(source, "utf-8")
        chosen = Settings(format="template", template=tmp_path / file, **settings)
        return pack(save(art, IMAGES), out, chosen, rules=rules)

    return run


def test_the_variables_are_enough_to_rebuild_every_sprite(export, out):
    rules = Rules(sprites={"hero.png": Rule(pivot=(0, 1), clip="idle", fps=4)})
    source = "{{ dict(pages=pages, frames=frames, clips=clips) | tojson }}"
    export(source, "all.json.j2", rules, max_size="8x4", rotate=True)
    document = json.loads((out / "art.json").read_text("utf-8"))
    hero, tall = document["frames"]
    for one, pixels in zip((hero, tall), IMAGES.values(), strict=True):
        rect = one["x"], one["y"], one["width"], one["height"]
        canvas, trim = (one["source"]["width"], one["source"]["height"]), one["trim"]
        page = out / document["pages"][one["page"]]["file"]
        found = cut(page, rect, int(one["rotated"]), canvas, (trim["left"], trim["top"]))
        assert (found.pixels == pixels).all()
    assert (hero["pivot"], tall["pivot"], tall["rotated"]) == ({"x": 0, "y": 1}, None, True)
    assert document["clips"][0]["milliseconds"] == [250]


def test_a_template_that_speaks_of_page_runs_for_each(export, out):
    export("{{ page.file }} {{ page.frames | length }}\n", "list.lua", max_size=7)
    assert [(out / f"art-{n}.lua").read_text() for n in (0, 1)] == [
        "art-0.png 1\n",
        "art-1.png 1\n",
    ]


def test_names_are_escaped_in_xml_and_json(export, out):
    prefix = '<a>&"\\'
    export('<s n="{{ frames[0].name }}"/>', "s.xml.j2", name_prefix=prefix)
    root = minidom.parseString((out / "art.xml").read_bytes()).documentElement
    assert root.getAttribute("n") == f"{prefix}hero.png"
    source = '["{{ frames[0].name }}", {{ frames[0].name | tojson }}, {{ frames[0].trimmed }}]'
    export(source, "s.json", name_prefix=prefix)
    assert json.loads((out / "art.json").read_text()) == [f"{prefix}hero.png"] * 2 + [True]


def test_a_changed_template_is_a_changed_export(export, out):
    export("one")
    assert export("two").written == ("art.txt",)


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("a\n{% for %}", "line 2, fails"),
        ("a\n\n{{ frames[0].nmae }}", "line 3, fails: .*nmae"),
        ("", "writes nothing"),
        ("{{ name.__class__ }}", "unsafe"),
        ("{% include 'list.txt.j2' %}", "no loader"),
        ("{{ frames | random }}", "random"),
        ("{% macro m() %}{{ m() }}{% endmacro %}{{ m() }}", "recursion"),
        ("{% for a in range(99999) %}{{ name * 99999 }}{% endfor %}", "writes more than"),
        pytest.param(
            "{{ name * 10**9 }}",
            "too much memory",
            marks=pytest.mark.skipif(sys.platform != "linux", reason="only Linux limits memory"),
        ),
    ],
)
def test_a_faulty_template_is_one_error(source, message, export, out):
    with pytest.raises(AtlasError, match=rf"list\.txt\.j2.*{message}"):
        export(source)
    assert not out.exists()


def test_a_template_that_never_ends_is_stopped(export, monkeypatch):
    monkeypatch.setattr("atlas_editor.formats.engines.template.MOST_SECONDS", 1)
    with pytest.raises(AtlasError, match="runs for more than"):
        export("{% for a in range(99999) %}{% for b in range(99999) %}{% endfor %}{% endfor %}")


def test_a_template_cannot_take_the_place_of_a_page(export):
    with pytest.raises(AtlasError, match=r"would write \.png files"):
        export("{{ page.number }}", "x.png.j2")


def test_the_format_needs_a_template(art, out):
    with pytest.raises(AtlasError, match="--template"):
        pack(save(art, IMAGES), out, Settings(format="template"))


@pytest.mark.parametrize(
    "source",
    [
        '{% macro n(f) %}"{{ f.name }}"{% endmacro %}[{{ n(frames[0]) }}, {{ n(frames[1]) }}]',
        '{% set a %}"{{ frames[0].name }}"{% endset %}[{{ a }}, "{{ "<&\\"tall.png" }}"]',
        '[{{ frames | map(attribute="name") | map("tojson") | join(", ") }}]',
        '{{ frames | map(attribute="name") | list }}',
        '{% set q %}"{% endset %}[{{ q ~ frames[0].name ~ q }}, {{ q + frames[1].name + q }}]',
    ],
)
def test_json_is_escaped_once_however_it_is_put_together(source, export, out):
    export(source, "s.json", name_prefix='<&"')
    assert json.loads((out / "art.json").read_text()) == [f'<&"{name}' for name in IMAGES]


def test_an_unknown_variable_is_an_error_in_json_too(export):
    with pytest.raises(AtlasError, match="'nmae' is undefined"):
        export('["{{ nmae }}"]', "s.json")
