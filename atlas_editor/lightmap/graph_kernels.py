"""Labelling the parts of a graph."""

import numpy as np
from numba import njit

from atlas_editor.lightmap.arrays import Floats, Ints


@njit("i8[::1](i8, i8[::1], i8[::1])", nogil=True, cache=True)
def components(count: int, first: Ints, second: Ints) -> Ints:
    """Number the connected sets from 0, in order of their lowest member."""
    parents = np.empty(count, np.int64)
    for node in range(count):
        parents[node] = node
    for link in range(len(first)):
        one, other = first[link], second[link]
        while parents[one] != one:
            parents[one] = parents[parents[one]]
            one = parents[one]
        while parents[other] != other:
            parents[other] = parents[parents[other]]
            other = parents[other]
        parents[max(one, other)] = min(one, other)
    # A parent is lower than its child, so its entry is a label by the time the child is reached.
    labels = 0
    for node in range(count):
        if parents[node] == node:
            parents[node] = labels
            labels += 1
        else:
            parents[node] = parents[parents[node]]
    return parents


@njit("void(i8[::1], i8[::1], i8[::1], f8[:, ::1], f8, i8[::1])", nogil=True, cache=True)
def flood_planes(
    seeds: Ints, starts: Ints, neighbours: Ints, normals: Floats, least_cosine: float, owners: Ints
) -> None:
    """Each seed that has no owner (-1) takes the free triangles round it that face its way."""
    waiting = np.empty(len(owners), np.int64)
    for seed in seeds:
        if owners[seed] >= 0:
            continue
        x, y, z = normals[seed, 0], normals[seed, 1], normals[seed, 2]
        owners[seed], waiting[0], count = seed, seed, 1
        while count:
            count -= 1
            triangle = waiting[count]
            for link in range(starts[triangle], starts[triangle + 1]):
                other = neighbours[link]
                cosine = x * normals[other, 0] + y * normals[other, 1] + z * normals[other, 2]
                if owners[other] < 0 and cosine >= least_cosine:
                    owners[other], waiting[count] = seed, other
                    count += 1
