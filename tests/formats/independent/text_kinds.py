import plistlib
import re
from xml.dom import minidom

from tests.formats.independent.model import Played, Read, cut


def numbers(text):
    return tuple(map(float, re.findall(r"-?[\d.]+", text)))


def _numbered(folder, name, extension):
    number = 0
    while (path := folder / f"{name}-{number}.{extension}").exists():
        yield path
        number += 1


def gdx(folder, name):
    """The frames of an indexed region go by `name#index`."""
    read, indexed = Read(), []
    for page in (folder / f"{name}.atlas").read_text("utf-8").split("\n\n"):
        blocks = []
        for line in page.strip("\n").split("\n"):
            if ":" in line:
                blocks[-1][1].update([line.split(":", 1)])
            else:
                blocks.append((line, {}))
        (image, _), *regions = blocks
        for key, values in regions:
            rect = numbers(values["bounds"])
            left, bottom, *canvas = numbers(values.get("offsets", "")) or (0, 0, *rect[2:])
            turns_back = -1 if values.get("rotate") == "true" else 0
            found = cut(
                folder / image, rect, turns_back, canvas, (left, canvas[1] - bottom - rect[3])
            )
            if "split" in values:
                left, right, top, bottom = numbers(values["split"])
                found.borders = left, top, right, bottom
            found.original = numbers(values.get("originalSize", "")) or None
            if "index" in values:
                indexed.append((int(values["index"]), key, int(values["duration"])))
                key += f"#{values['index']}"
            read.add(key, found)
    for index, key, duration in sorted(indexed):
        clip = read.clips.setdefault(key, Played([], []))
        clip.frames.append(f"{key}#{index}")
        clip.milliseconds.append(duration)
    return read


def cocos(folder, name):
    read = Read()
    for path in _numbered(folder, name, "plist"):
        document = plistlib.loads(path.read_bytes())
        assert document["metadata"]["format"] == 3
        for key, entry in document["frames"].items():
            rect, (width, height) = (
                numbers(entry["textureRect"]),
                numbers(entry["spriteSourceSize"]),
            )
            right, up = numbers(entry["spriteOffset"])
            offset = (width - rect[2]) / 2 + right, (height - rect[3]) / 2 - up
            page = folder / document["metadata"]["textureFileName"]
            found = cut(page, rect, int(entry["textureRotated"]), (width, height), offset)
            if anchor := numbers(entry.get("anchor", "")):
                found.pivot = anchor[0], 1 - anchor[1]
            found.original = numbers(entry.get("originalSize", "")) or None
            read.add(key, found)
    if (path := folder / f"{name}.anims.plist").exists():
        for key, anim in plistlib.loads(path.read_bytes())["animations"].items():
            frames = [frame["spriteframe"] for frame in anim["frames"]]
            times = [1000 * anim["delayPerUnit"] * frame["delayUnits"] for frame in anim["frames"]]
            read.clips[key] = Played(frames, times, anim["loop"])
    return read


def starling(folder, name):
    read = Read()
    for path in _numbered(folder, name, "xml"):
        root, pivots = minidom.parseString(path.read_bytes()).documentElement, {}
        elements = root.getElementsByTagName("SubTexture")
        for element in elements:

            def get(*keys, element=element):
                return tuple(float(element.getAttribute(key) or 0) for key in keys)

            rotated = element.getAttribute("rotated") == "true"
            rect = get("x", "y", *(("height", "width") if rotated else ("width", "height")))
            canvas = get("frameWidth", "frameHeight") if element.hasAttribute("frameX") else None
            offset = [-one for one in get("frameX", "frameY")]
            found = cut(folder / root.getAttribute("imagePath"), rect, int(rotated), canvas, offset)
            found.original = get("originalWidth", "originalHeight")
            read.add(key := element.getAttribute("name"), found)
            if any(pivot := get("pivotX", "pivotY")):
                pivots[key] = pivot
        for key in (element.getAttribute("name") for element in elements):
            lent = (p for n, p in pivots.items() if n[-1].isdigit() and key.startswith(_base(n)))
            if pivot := pivots.get(key) or next(lent, None):
                height, width, _ = read.sprites[key].pixels.shape
                read.sprites[key].pivot = pivot[0] / width, pivot[1] / height
    return read


def _base(name):
    return re.sub(r"\d+$", "", name)
