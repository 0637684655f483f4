"""Particle files for tests."""

import base64
import gzip
import io
import plistlib
import re
from xml.etree import ElementTree

import numpy as np
from PIL import Image

from tests.support.art import solid

# One white square that stands still for a second, in the names of a .plist.
STILL = {
    "maxParticles": 1,
    "duration": 0.1,
    "particleLifespan": 1,
    "startParticleSize": 8,
    "finishParticleSize": 8,
    "blendFuncSource": 1,
    "blendFuncDestination": 771,
}
SPARKS = {
    "maxParticles": 30,
    "duration": -1,
    "particleLifespan": 0.3,
    "particleLifespanVariance": 0.1,
    "angleVariance": 180,
    "speed": 50,
    "speedVariance": 20,
    "radialAcceleration": -40,
    "startParticleSizeVariance": 3,
    "startColorGreen": 0.5,
    "startColorBlue": 0.1,
    "startColorAlpha": 0.6,
    "finishColorAlpha": 0,
    "blendFuncSource": 770,
    "blendFuncDestination": 1,
}
_ATTRIBUTE = re.compile(r"(.*Color.*)(Red|Green|Blue|Alpha)|(gravity|sourcePosition.*)(x|y)")


def embedded(pixels, kind="PNG", pack=gzip.compress):
    file = io.BytesIO()
    Image.fromarray(pixels).save(file, kind)
    return base64.b64encode(pack(file.getvalue())).decode()


def write_effect(path, texture=None, **values):
    """A .pex or a .plist, by its suffix. `texture` is pixels to embed or a file's name."""
    values = {key: value for key, value in {**STILL, **values}.items() if value is not None}
    texture = solid(4, 4, (255,) * 4) if texture is None else texture
    name, data = (texture, "") if isinstance(texture, str) else ("", embedded(texture))
    data = values.pop("textureImageData", data)
    if path.suffix == ".plist":
        path.write_bytes(
            plistlib.dumps({**values, "textureFileName": name, "textureImageData": data})
        )
        return path
    elements = {"texture": {"name": name, "data": data}}
    for key, value in values.items():
        match = _ATTRIBUTE.fullmatch(key)
        tag, attribute = filter(None, match.groups()) if match else (key, "value")
        elements.setdefault(tag, {})[attribute.lower()] = str(value)
    root = ElementTree.Element("particleEmitterConfig")
    root.extend(ElementTree.Element(tag, attributes) for tag, attributes in elements.items())
    path.write_bytes(ElementTree.tostring(root))
    return path


def light(pixels):
    """What straight RGBA adds to a screen."""
    return np.round(pixels[..., :3] * (pixels[..., 3:] / 255)).astype(int)


def same(first, second):
    return first.rect == second.rect and np.array_equal(first.pixels, second.pixels)


def mutations(data, count, seed=0):
    """Copies with a few bytes changed, dropped or cut off."""
    random = np.random.default_rng(seed)
    for _ in range(count):
        changed, at = bytearray(data), int(random.integers(len(data)))
        match random.integers(4):
            case 0:
                del changed[at:]
            case 1:
                del changed[at : at + int(random.integers(1, 9))]
            case 2:
                changed[at] = random.choice(list(b"0123456789-.e"))
            case _:
                changed[at] = random.integers(256)
        yield bytes(changed)
