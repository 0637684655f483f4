import json
import re

from tests.formats.independent.model import Played, Read, cut


def resource(path):
    """The values of a `.tres` as JSON has them, with each link as the path that it leads to."""
    head, body = path.read_text("utf-8").split("[resource]\n")
    links = {
        number: str((path.parent / json.loads(target)).resolve())
        for target, number in re.findall(r'\[ext_resource .*path=("[^"]*").* id="?(\w+)"?\]', head)
    }
    body = re.sub(r'ExtResource\( ?"?(\w+)"? ?\)', lambda m: json.dumps(links[m[1]]), body)
    body = re.sub(r"(?:Rect2|Vector2)\((.*?)\)", r"[\1]", body).replace(': &"', ': "')
    _, *parts = re.split(r"(?m)^([\w/]+) = ", body)
    values = {key: json.loads(text) for key, text in zip(parts[::2], parts[1::2], strict=True)}
    return values | {f"metadata/{key}": one for key, one in values.get("__meta__", {}).items()}


def read(folder, name):
    found, names, root = Read(), {}, folder / f"{name}.sprites"
    for path in root.rglob("*.tres"):
        key = names[str(path.resolve())] = path.relative_to(root).as_posix().removesuffix(".tres")
        values = resource(path)
        (*_, w, h), (left, top, more_w, more_h) = values["region"], values.get("margin", [0] * 4)
        assert w * h, "an empty region is the whole page"
        page = folder / values["atlas"]
        sprite = cut(page, values["region"], 0, (w + more_w, h + more_h), (left, top))
        sprite.original = tuple(values.get("metadata/original_size", ()))
        if (style := folder / f"{name}.styles/{key}.tres").exists():
            box = resource(style)
            assert (box["texture"], box["region_rect"]) == (values["atlas"], values["region"])
            prefix = "margin_" if "format=2" in style.read_text("utf-8") else "texture_margin_"
            sides = "left", "top", "right", "bottom"
            sprite.borders = tuple(box.get(prefix + side, 0) for side in sides)
        found.add(key, sprite)
    path = folder / f"{name}.clips.tres"
    for anim in resource(path)["animations"] if path.exists() else []:
        clip = found.clips[anim["name"]] = Played([], [], bool(anim["loop"]))
        for frame in anim["frames"]:
            frame = frame if isinstance(frame, dict) else {"texture": frame, "duration": 1}
            if clip.frames[-1:] != [names[frame["texture"]]]:
                clip.frames.append(names[frame["texture"]])
                clip.milliseconds.append(0)
            clip.milliseconds[-1] += 1000 * frame["duration"] / anim["speed"]
    return found
