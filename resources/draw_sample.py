"""Draws the sample project's sprites into resources/sample. Run it with the project's Python."""

import math
from collections.abc import Iterator
from pathlib import Path

import resvg_py

SAMPLE = Path(__file__).parent / "sample"
INK = "#1d2140"
# A light and a dark tone of each.
TONES = {
    "blue": ("#6cc4ff", "#2f6fe0"),
    "green": ("#8fe878", "#2ea04f"),
    "red": ("#ff8a7a", "#d93248"),
    "gold": ("#ffe27a", "#f0961e"),
    "violet": ("#d0a0ff", "#7a45d9"),
    "steel": ("#f2f6fc", "#93a3c0"),
    "night": ("#454f86", "#2a3059"),
}
# Paths on a grid of 64.
ICONS = {
    "heart": "M32 56C8 40 5 27 9 19c5-10 18-10 23 0 5-10 18-10 23 0 4 8 1 21-23 37z",
    "star": "M32 6l8 17 18 2-13 13 3 19-16-9-16 9 3-19L6 25l18-2z",
    "gem": "M19 11h26l12 15-25 30L7 26zM7 26h50M23 26l9 30 9-30-9-15z",
    "shield": "M32 6q10 7 22 7 1 33-22 45Q9 46 10 13q12 0 22-7zM32 6v52",
    "bolt": "M38 5L13 36h15l-4 23 27-33H35z",
    "potion": "M25 7h14v5h-2v11a18 18 0 1 1-10 0V12h-2zM15 39q8-5 17 0t17 0",
    "sword": "M57 7l-2 12-24 23 6 7-5 4-7-7-11 12-8-8 12-11-7-7 4-5 7 6L45 9z",
    "coin": "M32 8a24 24 0 1 0 .1 0zM32 16a16 16 0 1 0 .1 0zM32 24v16",
    "flame": "M33 5q2 13 12 21a19 19 0 1 1-28 2q3 6 7 6-2-17 9-29z",
    "crown": "M10 51L6 18l15 12 11-19 11 19 15-12-4 33zM9 43h46",
}

Drawing = tuple[str, int, int, str]


def shape(outline: str, tone: str, stroke: float = 3) -> str:
    return f'<{outline} fill="url(#{tone})" stroke="{INK}" stroke-width="{stroke}"/>'


def box(x: float, y: float, width: float, height: float, radius: float) -> str:
    return f'rect x="{x}" y="{y}" width="{width}" height="{height}" rx="{radius}"'


def panel(width: int, height: int, face: str, header: str) -> str:
    rivets = (
        f'<circle cx="{x}" cy="{y}" r="3" fill="#ffe27a" stroke="{INK}"/>'
        for x in (17, width - 17)
        for y in (20, height - 17)
    )
    return (
        f'<{box(2, 2, width - 4, height - 4, 16)} fill="{header}" stroke="{INK}" stroke-width="4"/>'
        f'<{box(9, 38, width - 18, height - 47, 10)} fill="{face}" stroke="{INK}"/>'
        f'<{box(28, 9, width - 56, 5, 2.5)} fill="#fff" opacity=".35"/>{"".join(rivets)}'
    )


def button(width: int, tone: str, pressed: bool) -> str:
    top = 8 if pressed else 2
    return (
        f'<{box(2, 10, width - 4, 48, 14)} fill="{INK}"/>'
        + shape(box(2, top, width - 4, 48, 14), tone, 4)
        + f'<{box(12, top + 6, width - 24, 8, 4)} fill="#fff" opacity=".4"/>'
    )


def interface() -> Iterator[Drawing]:
    shine = f'<{box(8, 4, 2032, 3, 1.5)} fill="#fff" opacity=".5"/>'
    yield "ui/experience_bar", 2048, 20, shape(box(1, 1, 2046, 18, 9), "gold", 2) + shine
    yield "ui/window", 520, 360, panel(520, 360, "#343b6b", "#5a67b8")
    yield "ui/scroll", 340, 240, panel(340, 240, "#f4e3bd", "#b87a45")
    for tone in ("blue", "green", "red"):
        yield f"ui/button_{tone}", 170, 60, button(170, tone, pressed=False)
        yield f"ui/button_{tone}_pressed", 170, 60, button(170, tone, pressed=True)
    for tone in ("night", "gold", "violet"):
        ring = shape('circle cx="48" cy="48" r="44"', tone, 4)
        yield f"ui/socket_{tone}", 96, 96, ring + shape('circle cx="48" cy="48" r="33"', "night")
    yield "ui/glow", 256, 256, '<circle cx="128" cy="128" r="128" fill="url(#glow)"/>'
    for name, path in (("next", "M14 8l34 20-34 20z"), ("previous", "M42 8L8 28l34 20z")):
        yield f"ui/arrow_{name}", 56, 56, shape(f'path d="{path}"', "steel")


def icons() -> Iterator[Drawing]:
    for name, path in ICONS.items():
        for tone in ("blue", "gold", "green", "red", "violet"):
            drawn = shape(f'path d="{path}"', tone, 2.5)
            yield f"icons/{name}_{tone}", 128, 128, f'<g transform="scale(2)">{drawn}</g>'


def hero(frames: int = 8) -> Iterator[Drawing]:
    for frame in range(frames):
        phase = 2 * math.pi * frame / frames
        swing, lift = math.sin(phase), math.cos(phase)

        def limb(y: int, angle: float, length: int, tone: str) -> str:
            turned = f'transform="rotate({angle:.1f} 64 {y + 5})"'
            return shape(f"{box(57, y, 14, length, 7)} {turned}", tone)

        scarf = (
            f'path d="M54 60q-14 {-8 * lift:.1f}-32 {4 * swing:.1f}l5 13q14 {5 * lift:.1f} 29-5z"'
        )
        parts = (
            limb(64, 55 * swing, 28, "night"),
            limb(86, -42 * swing + 8 * lift, 34, "night"),
            shape(scarf, "red"),
            limb(86, 42 * swing - 8 * lift, 34, "steel"),
            shape(box(48, 58, 32, 38, 12), "blue"),
            shape('path d="M62 22q-6-16-24-10 9 4 10 16z"', "red"),
            shape(box(41, 18, 48, 44, 19), "steel"),
            f'<{box(58, 32, 32, 16, 8)} fill="{INK}"/>',
            *(f'<{box(x, 36, 5, 8, 2.5)} fill="#7dfcff"/>' for x in (68, 79)),
            limb(64, -55 * swing, 28, "steel"),
        )
        bob = -5 * abs(swing)
        yield (
            f"hero/run_{frame + 1}",
            256,
            256,
            f'<g transform="scale(2) translate(0 {bob:.1f})">{"".join(parts)}</g>',
        )


def main() -> None:
    paints = "".join(
        f'<linearGradient id="{name}" x2="0" y2="1"><stop stop-color="{light}"/>'
        f'<stop offset="1" stop-color="{dark}"/></linearGradient>'
        for name, (light, dark) in TONES.items()
    )
    opacities = {step / 10: (1 - (step / 10) ** 2) ** 3 for step in range(11)}
    fade = "".join(
        f'<stop offset="{offset}" stop-color="#ffe9a8" stop-opacity="{opacity:.3f}"/>'
        for offset, opacity in opacities.items()
    )
    drawings = (*interface(), *icons(), *hero())
    for name, width, height, body in drawings:
        svg = (
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
            f'stroke-linejoin="round" stroke-linecap="round">{paints}'
            f'<radialGradient id="glow">{fade}</radialGradient>{body}</svg>'
        )
        path = SAMPLE / f"{name}.png"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(resvg_py.svg_to_bytes(svg, skip_system_fonts=True))


if __name__ == "__main__":
    main()
