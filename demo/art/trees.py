"""Tree billboards, painted leaf by leaf.

A tree is a cloud of leaves in a unit cube (x right, y up, z towards the viewer), gathered in clumps that are each lit
from above. Leaves are splatted from back to front over the trunk and boughs.
"""

import functools

import numpy as np
from PIL import Image, ImageDraw

from common.arrays import F32, F64
from common.conditions import Season
from demo.art.noise import Colour, mix, picture, ramp, resized, seeded, shade

_SIZE = 512
_LIGHT = np.array([0.2, 0.85, 0.5])
_SHADOW: Colour = (22, 38, 26)
_TWIGS: Colour = (112, 96, 82)
_SNOW: Colour = (226, 232, 240)


@functools.cache
def oak(season: Season = Season.SUMMER) -> Image.Image:
    clumps = _crown("oak", 170, centre_y=0.54, radii=(0.40, 0.38))
    leaf = (186, 118, 48) if season == Season.AUTUMN else (112, 142, 58)
    return _tree("oak", clumps, (0.062, 0.045), leaf, (0.03, (62, 52, 42)), is_bare=season == Season.WINTER)


@functools.cache
def birch(season: Season = Season.SUMMER) -> Image.Image:
    clumps = _crown("birch", 140, centre_y=0.55, radii=(0.37, 0.38))
    clumps[:, 0] = 0.5 + (clumps[:, 0] - 0.5) * (1.45 - 0.85 * clumps[:, 1])
    leaf = (222, 180, 62) if season == Season.AUTUMN else (140, 162, 72)
    return _tree("birch", clumps, (0.055, 0.05), leaf, (0.018, (150, 146, 134)), is_bare=season == Season.WINTER)


@functools.cache
def pine() -> Image.Image:
    clumps = _crown("pine", 90, centre_y=0.62, radii=(0.3, 0.33))
    return _tree("pine", clumps, (0.09, 0.028), (84, 118, 70), (0.026, (98, 68, 50)))


def bush(season: Season = Season.SUMMER) -> Image.Image:
    clumps = _crown("bush", 230, centre_y=0.32, radii=(0.38, 0.55))
    leaf = {Season.AUTUMN: (150, 126, 56), Season.WINTER: (112, 98, 78)}.get(season, (108, 138, 58))
    return _tree("bush", clumps, (0.07, 0.075), leaf, (0.01, _SHADOW))


def snowed_on(tree: Image.Image) -> Image.Image:
    """Snow lies where the light falls."""
    pixels = np.asarray(tree, np.float32)
    brightness = pixels[..., 1]
    settled = ramp(brightness, *np.percentile(brightness[pixels[..., 3] > 0], (45, 95)))
    return picture(np.dstack([mix(pixels[..., :3], _SNOW, 0.9 * settled), pixels[..., 3]]))


@functools.cache
def spruce() -> Image.Image:
    """Whorls of drooping boughs, which shorten towards the leader."""
    random, boughs, needles = seeded("spruce"), 260, 170
    height = 0.13 + 0.86 * np.linspace(0, 1, boughs)[:, None] ** 1.1
    reach = (1.0 - height) * 0.54 * random.uniform(0.65, 1, (boughs, 1))
    turn = np.arange(boughs)[:, None] * 2.4
    out = np.sqrt(random.random((boughs, needles)))
    hang = random.exponential(0.3, out.shape) * (0.012 + 0.06 * reach)
    around = turn + random.normal(0, 0.13, out.shape)
    y = height - reach * out * (0.42 - 0.24 * out) - hang
    leaves = np.stack([0.5 + reach * out * np.cos(around), y, reach * out * np.sin(around)], axis=-1)
    light = 0.12 + 0.7 * out**2 - 14 * hang + 0.2 * height + random.normal(0, 0.1, out.shape)
    image = _wood(np.array([[0.5, 0.97, 0.0]]), 0.024, (56, 44, 36))
    return _with_leaves(image, leaves.reshape(-1, 3), mix(_SHADOW, (82, 118, 68), np.clip(light, 0, 1).ravel()))


def weeds(flower: Colour, grass: Colour = (104, 134, 60)) -> Image.Image:
    """A clump of long grass, with flowers on some of its stems."""
    random, stems, steps = seeded(f"weeds {flower}"), 240, np.linspace(0, 1, 130)
    roots = np.clip(random.normal(0, 0.17, (stems, 1)), -0.36, 0.36)
    heights = random.uniform(0.3, 0.95, (stems, 1)) * (1 - 4.5 * roots**2)
    feet = heights * random.uniform(0, 0.45, (stems, 1))  # Ragged, so that the clump has no straight foot.
    x = 0.5 + roots + (0.2 * roots + random.normal(0, 0.04, (stems, 1))) * steps**2
    blades = np.stack(np.broadcast_arrays(x, feet + (heights - feet) * steps, random.random((stems, 1))), axis=-1)
    tips = mix(grass, (160, 160, 92), random.random((stems, 1)))
    colours = mix(shade(grass, 0.83), tips, np.broadcast_to(steps, x.shape)).reshape(-1, 3)
    petals = (blades[::7, -1:] + random.normal(0, (0.008, 0.02, 0.2), (len(blades[::7]), 45, 3))).reshape(-1, 3)
    points = np.concatenate([blades.reshape(-1, 3), petals])
    colours = np.concatenate([colours, shade(flower, random.uniform(0.75, 1, len(petals)))])
    return _with_leaves(Image.new("RGBA", (_SIZE, _SIZE)), points, colours)


def _crown(name: str, count: int, centre_y: float, radii: tuple[float, float]) -> F64:
    """The centres of clumps, near the surface of a lumpy ellipsoid."""
    random = seeded(f"{name} crown")
    centres = _directions(random, (count,)) * random.uniform(0.55, 1.03, (count, 1))
    return np.asarray(centres * (radii[0], radii[1], radii[0]) + (0.5, centre_y, 0))


def _directions(random: np.random.Generator, shape: tuple[int, ...]) -> F64:
    vectors = random.standard_normal((*shape, 3))
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True))


def _tree(
    name: str,
    clumps: F64,
    spread: tuple[float, float],
    leaf: Colour,
    trunk: tuple[float, Colour],
    *,
    is_bare: bool = False,
) -> Image.Image:
    random, shape = seeded(name), (len(clumps), 420)
    if is_bare:
        forks = clumps[:, None] + _directions(random, (len(clumps), 5)) * 1.5 * spread[0]
        twigs = np.linspace(np.broadcast_to(clumps[:, None], forks.shape), forks, 28).reshape(-1, 3)
        return _with_leaves(_wood(clumps[::2], *trunk), twigs, shade(_TWIGS, random.uniform(0.6, 1.1, len(twigs))))
    outward = _directions(random, shape)
    sizes = random.uniform(0.75, 1.35, (len(clumps), 1, 1)) * (spread[0], spread[1], spread[0])
    leaves = clumps[:, None] + outward * sizes * np.abs(random.normal(0.8, 0.25, (*shape, 1)))
    in_crown = (leaves - clumps.mean(axis=0)) @ _LIGHT
    light = 0.4 + 0.24 * (outward @ _LIGHT) + 0.75 * in_crown + random.normal(0, 0.12, shape)
    light += random.normal(0, 0.05, (len(clumps), 1))
    colours = mix(np.multiply(leaf, (0.2, 0.27, 0.45)), leaf, np.clip(light, 0, 1.15).ravel())
    return _with_leaves(_wood(clumps[::3], *trunk), leaves.reshape(-1, 3), colours)


def _wood(tips: F64, radius: float, bark: Colour) -> Image.Image:
    """A tapering trunk, with a bough curving out to each tip."""
    image = Image.new("RGBA", (_SIZE, _SIZE))
    draw, top = ImageDraw.Draw(image), tips[:, 1].max()
    for x, y, _ in tips:
        bough = [(0.5, y * 0.5), (0.5 + (x - 0.5) * 0.55, y * 0.72), (x, y)]
        draw.line([(u * _SIZE, (1 - v) * _SIZE) for u, v in bough], (52, 46, 38), max(2, int(radius * _SIZE / 2.5)))
    outline = [(1.5, 0.0), (1.0, 0.04), (0.8, top * 0.4), (0.0, top), (-0.8, top * 0.4), (-1.0, 0.04), (-1.5, 0.0)]
    for width, colour in ((1.0, tuple(channel * 2 // 3 for channel in bark)), (0.5, bark)):
        draw.polygon([((0.5 + u * radius * width) * _SIZE, (1 - v) * _SIZE) for u, v in outline], colour)
    return image


def _with_leaves(wood: Image.Image, leaves: F64, colours: F32) -> Image.Image:
    pixels = np.array(wood)
    order = np.argsort(leaves[:, 2], kind="stable")
    rows, columns = ((1 - leaves[order, 1]) * _SIZE).astype(int), (leaves[order, 0] * _SIZE).astype(int)
    rows, columns = rows[:, None] + (0, 0, 0, 1, 1, -1, -1), columns[:, None] + (-1, 0, 1, 0, 1, 0, -1)
    within = (rows > 1) & (rows < _SIZE) & (columns > 1) & (columns < _SIZE - 2)
    rgba = np.column_stack([colours[order], np.full(len(order), 255)]).astype(np.uint8).view(np.uint32)
    pixels.view(np.uint32)[rows[within], columns[within], 0] = np.broadcast_to(rgba, rows.shape)[within]
    return _bled(pixels.astype(np.float32))


def _bled(pixels: F32) -> Image.Image:
    """Gives clear pixels the colour of the foliage near them, so that filtering leaves no dark fringe."""
    solid = pixels[..., 3] > 0
    coarse = np.asarray(picture(pixels).convert("RGBa").reduce(32), np.float32)
    nearby = shade(coarse[..., :3] + 0.05 * pixels[solid][:, :3].mean(axis=0), 255 / (coarse[..., 3] + 0.05 * 255))
    for channel in range(3):
        np.copyto(pixels[..., channel], resized(nearby[..., channel], _SIZE, _SIZE), where=~solid)
    return picture(pixels)
