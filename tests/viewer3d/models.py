"""Small shapes, models and scenes for the viewer's tests, and ways to read them back."""

from concurrent.futures import Future

import numpy as np

from common.conditions import Season, Weather
from msts.content import Content
from msts.material import Material
from msts.route import load_route
from msts.shape_records import Level, Primitive, Shape
from viewer3d.scenery.land import Setting

SQUARE = np.array([(-1, 1, 0), (1, 1, 0), (1, -1, 0), (-1, -1, 0)], np.float32)
"""Facing -Z, towards an eye that looks north."""
SQUARE_UVS = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], np.float32)
SQUARE_INDICES = np.array([0, 1, 2, 0, 2, 3], np.uint32)
PLAIN = Material()


def square_level(distance_m=2000.0, material=PLAIN, parts=(0,), parents=(-1,), size_m=1.0, uvs=SQUARE_UVS):
    primitives = tuple(Primitive(material, SQUARE_INDICES, part) for part in parts)
    return Level(distance_m, SQUARE * size_m, np.tile(np.float32([0, 0, -1]), (4, 1)), uvs, primitives, parents)


def shape_of(*levels, labels=("MAIN",), origins=((0, 0, 0),), animation=None):
    matrices = np.array([np.column_stack([np.eye(3), origin]) for origin in origins], np.float32)
    return Shape(2.0, labels, matrices, (levels,), animation)


def triangles_at(model, distance_m):
    """(n, 3, 3): the corners of all that a model shows from that far."""
    shown = model.meshes[(model.meshes["near_m"] <= distance_m) & (distance_m < model.meshes["far_m"])]
    parts = [part for mesh in shown for part in model.parts[mesh["first_part"] :][: mesh["parts"]]]
    indices = [model.indices[part["first_index"] :][: part["indices"]] for part in parts]
    return model.vertices["position"][np.concatenate([*indices, np.zeros(0, np.uint32)])].reshape(-1, 3, 3)


def area_vectors(triangles):
    """Out of each front face."""
    corners = triangles.astype(np.float64)
    return np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]) / 2


def setting_of(route, demo):
    return Setting(Content(route, demo), load_route(route), Season.SUMMER, Weather.CLEAR)


def done(value):
    future = Future()
    future.set_result(value)
    return future


def run_inline(about, function, *arguments):
    return done(function(*arguments))
