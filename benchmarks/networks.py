"""Made-up road networks on a square lattice. The density is the share of its links that are roads."""

import numpy as np

from peloton import RoadMap
from peloton.base.geometry import Plane
from peloton.formats.geo.osm import Extract, Way
from peloton.maps.cache import PreparedMap

SIDE, BLOCK_M = 50, 150.0
STEPS = (1, 1j, -1, -1j)


def link(one, other):
    return tuple(sorted((one, other), key=lambda node: (node.real, node.imag)))


def lattice(width):
    nodes = [complex(x, y) for x in range(width) for y in range(SIDE)]
    return [(node, node + step) for node in nodes for step in STEPS[:2] if inside(node + step, width)]


def inside(node, width):
    return 0 <= node.real < width and 0 <= node.imag < SIDE


def irregular(density, random, width=SIDE):
    """Streets wander off from those that are there."""
    links, nodes, wanted = {}, [complex(width // 2, SIDE // 2)], density * len(lattice(width))
    while len(links) < wanted:
        node, step = nodes[random.integers(len(nodes))], random.choice(STEPS).item()
        for _ in range(15):
            step *= random.choice((1, 1, 1, 1j, -1j)).item()
            if inside(node + step, width):
                links[link(node, node + step)] = None
                nodes.append(node := node + step)
    return list(links)


def manhattan(density, random, width=SIDE):
    """Evenly spaced streets that run right across."""
    xs, ys = (set(np.linspace(0, side - 1, round(density * side)).round()) for side in (width, SIDE))
    return [(a, b) for a, b in lattice(width) if (a.real in xs if a.real == b.real else a.imag in ys)]


def two_towns(density, random):
    """Two grids, joined by three long roads."""
    width, gap = SIDE // 2, 20
    town = manhattan(density, random, width)
    rows = sorted({a.imag for a, b in town if a.imag == b.imag})
    roads = [
        (complex(width - 1, y), complex(width + gap, y)) for y in (rows[1], rows[len(rows) // 2], rows[-2])
    ]
    return town + [(a + width + gap, b + width + gap) for a, b in town] + roads


def maze(density, random):
    """Dug depth first. A whole maze has half of the links; beyond that, walls are knocked through."""
    every, links, path, seen = lattice(SIDE), {}, [0j], {0j}
    while path and len(links) < density * len(every):
        fresh = [
            path[-1] + step for step in STEPS if inside(path[-1] + step, SIDE) and path[-1] + step not in seen
        ]
        if fresh:
            path.append(fresh[random.integers(len(fresh))])
            seen.add(path[-1])
            links[link(*path[-2:])] = None
        else:
            path.pop()
    walls = [every[at] for at in random.permutation(len(every)) if every[at] not in links]
    return [*links, *walls[: max(round(density * len(every)) - len(links), 0)]]


KINDS = {"Irregular": irregular, "Manhattan": manhattan, "Two towns": two_towns, "Maze": maze}


def generated(kind, density, seed=1):
    random = np.random.default_rng(seed)
    links = np.array(KINDS[kind](density, random))
    nodes, numbers = np.unique(links, return_inverse=True)
    if kind == "Irregular":
        nodes = nodes + random.uniform(-0.3, 0.3, (len(nodes), 2)) @ [1, 1j]
    lat_deg, lon_deg = Plane(47.0, 2.0).locate(BLOCK_M * nodes.real, BLOCK_M * nodes.imag)
    ways = [
        Way(number, {"highway": "tertiary"}, ends, lat_deg[ends], lon_deg[ends])
        for number, ends in enumerate(numbers.reshape(-1, 2), 1)
    ]
    return RoadMap(PreparedMap.of(Extract(ways)))
