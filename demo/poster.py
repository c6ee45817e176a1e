"""The route's picture for the menu: a travel poster of a train on the viaduct, made from the demo's own models."""

import numpy as np
from PIL import Image

from common.arrays import F64
from demo.art import trees
from demo.art.noise import Colour, clouds, mix, picture, ramp, resized, seeded, shade
from demo.models.mesh import joined
from demo.models.model import Model
from demo.route.landmarks import LANDMARKS
from demo.route.plan import Plan
from demo.route.structures import RAIL_TOP_M, arch
from demo.route.survey import ARCH_M
from demo.stock import carriages, diesel

_WIDTH, _HEIGHT = 1280, 720
_PX_PER_M, _FAR_PX_PER_M = 11.0, 3.2
_LANDMARK_PLACES = ((930, 380), (120, 384))
_DECK_ROW, _WATER_ROW = 372, 560

# From far to near: the row of the skyline, how much it rises and falls, and the colours at its top and foot.
_FELLS: tuple[tuple[int, int, Colour, Colour], ...] = (
    (205, 42, (128, 152, 182), (166, 188, 204)),
    (275, 34, (104, 132, 132), (142, 166, 152)),
    (365, 28, (104, 134, 80), (132, 154, 92)),
    (470, 18, (88, 124, 56), (66, 100, 50)),
)


def poster(plan: Plan) -> Image.Image:
    image = _landscape(plan)
    for landmark, (left, foot) in zip(plan.landmarks, _LANDMARK_PLACES, strict=False):
        _stand(image, _elevation(LANDMARKS[landmark.kind].maker().model, _FAR_PX_PER_M), left, foot)
    _plant(image, "far shore", np.linspace(0, _WIDTH, 70), 62)
    span = _elevation(arch().model)
    for left in np.arange(-60, _WIDTH, ARCH_M * _PX_PER_M):
        _stand(image, span, left, _DECK_ROW + span.height)
    _train(image)
    _plant(image, "near shore", np.array([10.0, 120, 60, 200, 1170, 1270, 1220]), 170)
    return _reflected(image)


def _landscape(plan: Plan) -> Image.Image:
    """Painted at half size, as it is all soft."""
    width, rows = _WIDTH // 2, np.arange(0, _HEIGHT, 2)[:, None]
    billows = resized(clouds(f"{plan.name} sky", 256, 90, 3, 0.3)[:, :110], width, len(rows))
    colours = mix(
        mix((72, 132, 204), (206, 224, 236), ramp(rows, -80, 300)), (250, 250, 250), 0.8 * ramp(billows, 0.2, 1.9)
    )
    pattern = clouds(f"{plan.name} fells", width, 420, 4, 0.1)
    for number, (skyline, relief, top, foot) in enumerate(_FELLS):
        below = rows - (_DECK_ROW + (skyline + relief * pattern[150 * number] - _DECK_ROW) * plan.valley_side_m / 250)
        light = 1 + 0.35 * (pattern - np.roll(pattern, 2, axis=1))[: len(rows)]
        colours = mix(colours, shade(mix(top, foot, ramp(below, 0, 130)), light), ramp(below, -2, 2))
    return picture(colours).resize((_WIDTH, _HEIGHT), Image.Resampling.BICUBIC)


def _elevation(model: Model, px_per_m: float = _PX_PER_M) -> Image.Image:
    pivots = {"MAIN": np.zeros(3)}
    for part in model.parts:
        pivots[part.label] = pivots[part.parent] + part.pivot
    return model.sheet.elevation(joined([part.levels[0].moved(*pivots[part.label]) for part in model.parts]), px_per_m)


def _train(image: Image.Image) -> None:
    """On top of the parapet, as a poster artist would have it."""
    front = 900
    for vehicle in (_elevation(diesel.diesel()), *[_elevation(carriages.coach())] * 4):
        front -= vehicle.width
        _stand(image, vehicle, front, _DECK_ROW + RAIL_TOP_M * _PX_PER_M)


def _plant(image: Image.Image, name: str, columns: F64, size: int) -> None:
    random, kinds = seeded(name), [tree().reduce(2) for tree in (trees.oak, trees.spruce, trees.birch)]
    for column in columns:
        side = round(size * random.uniform(0.7, 1.25))
        _stand(image, kinds[random.integers(3)].resize((side, side)), column - side / 2, _WATER_ROW + side / 8)


def _stand(image: Image.Image, cut_out: Image.Image, left: float, foot: float) -> None:
    image.paste(cut_out, (round(left), round(foot) - cut_out.height), cut_out)


def _reflected(image: Image.Image) -> Image.Image:
    pixels = np.array(image)
    depth = np.arange(_HEIGHT - _WATER_ROW)[:, None]
    ripples = resized(clouds("poster ripples", 256, 12, 1)[: len(depth), :70], _WIDTH, len(depth))
    columns = np.clip(np.arange(_WIDTH) + ripples * (1 + depth / 30), 0, _WIDTH - 1).astype(int)
    mirrored = pixels[_WATER_ROW - 1 - depth, columns]
    pixels[_WATER_ROW:] = shade(mix(mirrored, (44, 88, 120), 0.4 + depth / 420), 0.9 + 0.025 * ripples)
    return Image.fromarray(pixels)
