import re
from itertools import pairwise
from urllib.parse import unquote

from tests.formats.independent.model import Played, Read, cut, load
from tests.formats.independent.text_kinds import numbers

_NAME = r"((?:[-\w]|[^\x00-\x7f]|\\[0-9a-f]+ )+)"


def _style(text):
    return dict(part.split(":", 1) for part in text.split(";"))


def _place(style):
    return style["background-image"], style["background-position"]


def read(folder, name):
    """Sprites go by their classes, and come at the page's resolution."""
    text, found, at = (folder / f"{name}.css").read_text("utf-8"), Read(), {}
    for selector, body in re.findall(rf"(?m)^\.{_NAME}\{{(.*)\}}$", text):
        key, style = re.sub(r"\\(\w+) ", lambda m: chr(int(m[1], 16)), selector), _style(body)
        if "animation" in style:
            *_, length, _, ending = style["animation"].split()
            steps = text.split(f"@keyframes {selector}{{\n")[1].split("\n}")[0]
            shares, bodies = zip(*re.findall(r" ([\d.]+)%\{(.*)\}", steps), strict=True)
            times = [(b - a) * numbers(length)[0] / 100 for a, b in pairwise(map(float, shares))]
            frames = [at[_place(_style(body))] for body in bodies[:-1]]
            found.clips[key] = Played(frames, times, ending == "infinite")
            continue
        page = folder / unquote(style["background-image"][5:-2])
        zoom = load(page).shape[1] / numbers(style["background-size"])[0]
        keys = "background-position", "width", "height", "padding"
        lengths = numbers(" ".join(style[key] for key in keys))
        x, y, w, h, top, right, bottom, left = (round(one * zoom) for one in lengths)
        sprite = cut(page, (-x, -y, w, h), 0, (left + w + right, top + h + bottom), (left, top))
        sprite.pivot = tuple(one / 100 for one in numbers(style.get("transform-origin", "")))
        sprite.original = tuple(round(side / zoom) for side in sprite.pixels.shape[1::-1])
        found.add(key, sprite)
        at[_place(style)] = key
    return found
