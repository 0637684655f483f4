"""Draw a folder's images through a dynamic atlas, a screenful at a time, with pygame-ce.

python examples/pygame_sprites.py FOLDER [--frames N] [--screenshot FILE]
"""

import argparse
import itertools

import numpy as np
import pygame

from atlas_editor.runtime import DynamicAtlas, Handle, Loader

COLUMNS, ROWS, CELL = 8, 6, 96
FRAMES_A_SCREEN = 60


def surface_of(pixels: np.ndarray) -> pygame.Surface:
    return pygame.image.frombuffer(pixels.data, pixels.shape[1::-1], "RGBA")


def upload(atlas: DynamicAtlas, textures: dict[int, pygame.Surface]) -> None:
    """With OpenGL, this is one glTexSubImage2D for each change."""
    for change in atlas.take_changes():
        if change.page not in textures:
            textures[change.page] = pygame.Surface(atlas.preset.page_size, pygame.SRCALPHA)
        textures[change.page].fill((0, 0, 0, 0), change.rect)
        textures[change.page].blit(surface_of(change.pixels), change.rect)


def draw(
    window: pygame.Surface, handles: list[Handle], textures: dict[int, pygame.Surface]
) -> None:
    window.fill((40, 44, 52))
    for index, handle in enumerate(handles):
        texture = surface_of(handle.image) if handle.page is None else textures[handle.page]
        corner = index % COLUMNS * CELL, index // COLUMNS * CELL
        window.blit(texture, corner, pygame.Rect(handle.rect).clip(*handle.rect[:2], CELL, CELL))


def play(folder: str, frames: int | None, screenshot: str | None) -> None:
    loader, atlas = Loader(folder), DynamicAtlas("tuned", pages=2, page_size=1024)
    names, count = loader.names, COLUMNS * ROWS
    screens = itertools.cycle([names[at : at + count] for at in range(0, len(names) or 1, count)])
    window, clock = pygame.display.set_mode((COLUMNS * CELL, ROWS * CELL)), pygame.Clock()
    textures: dict[int, pygame.Surface] = {}
    handles: list[Handle] = []
    coming = loader.load_in_background(next(screens))
    for frame in itertools.islice(itertools.count(), frames):
        if pygame.event.get(pygame.QUIT):
            break
        if frame % FRAMES_A_SCREEN == 0:
            for handle in handles:
                handle.release()
            assets = coming.result().values()
            handles = atlas.acquire_all(asset.pixels for asset in assets)
            for asset in assets:
                asset.release()
            coming = loader.load_in_background(next(screens))
        atlas.prepare(handles)
        upload(atlas, textures)
        draw(window, handles, textures)
        atlas.end_frame()
        pygame.display.flip()
        clock.tick(60)
    if screenshot:
        pygame.image.save(window, screenshot)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder")
    parser.add_argument("--frames", type=int, help="stop after so many frames")
    parser.add_argument("--screenshot", help="save the last frame to this file")
    options = parser.parse_args()
    pygame.display.init()
    play(options.folder, options.frames, options.screenshot)
    pygame.quit()
