"""A small scene of shapes and textures, drawn through the game's own culling and renderer with no window."""

import math
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
from PIL import Image

from common.clock import ElapsedTime
from common.conditions import Season, Weather
from common.coordinates import TILE_M
from msts.ace import write_ace
from msts.lookup import forget_listings
from msts.material import Material
from run.driving.screens import Offscreen
from tests.viewer3d.models import run_inline, shape_of, square_level
from viewer3d import model
from viewer3d.conditions import ambience_at
from viewer3d.gpu.renderer import Renderer
from viewer3d.graphics import choose_graphics
from viewer3d.model import ModelBuilder, bounding_sphere, pack_vertices, placements
from viewer3d.moment import Moment, Stance
from viewer3d.residents import Residents
from viewer3d.scene import build_scene
from viewer3d.scenery.shape_model import shape_model
from viewer3d.scenery.textures import located
from viewer3d.things import Things
from viewer3d.tunnels import Tunnels
from viewer3d.view import View
from viewer3d.weather import usual_air
from viewer3d.world_viewer import WorldViewer

TILE = (-5656, 15119)
EYE = np.array([TILE[0] * TILE_M, 100, TILE[1] * TILE_M])
"""At Odense, where float32 steps by 2 m."""
UPRIGHT = np.eye(3)
LEVEL = np.array([(1, 0, 0), (0, 0, -1), (0, 1, 0)])
"""Lays a square flat, face up."""


class Studio:
    settled = False
    undrawn_frames = 0
    """Made before the one that is drawn, as they are behind the loading screen."""

    def __init__(self, demo, preset, size=(64, 64)):
        self.screen, self.demo = Offscreen(size), demo
        self.graphics = choose_graphics(preset, "llvmpipe")
        self.renderer = Renderer(self.screen.ctx, self.graphics)

    def clear(self, folder):
        """Starts another scene, whose textures go in that folder."""
        self.folder, self.stands, self.inside, self.grounds, self.far = folder, [], [], {}, None
        self.residents = Residents(self.renderer.store, run_inline, self._at_once, self.demo)
        self.texture("neutral.ace", [[(128, 128, 128, 255)]])

    def _at_once(self, future, take):
        self.renderer.store.serve(1, 0)
        take(future.result())

    def texture(self, name, colours, texels=16):
        """Rows of colours from the top, each a block of texels."""
        pixels = np.kron(np.uint8(colours), np.ones((texels, texels, 1), np.uint8))
        (self.folder / name).parent.mkdir(exist_ok=True)
        if name.endswith(".dds"):
            Image.fromarray(pixels).save(self.folder / name, pixel_format="DXT5")
        else:
            write_ace(self.folder / name, pixels)
        forget_listings()

    def put(self, texture, *offsets_m, turn=UPRIGHT, size_m=1.0, reach_m=2000.0, lit=False, **material):
        """Squares that face south, unless they are turned."""
        level = square_level(reach_m, Material(texture, lit=lit, **material), size_m=size_m)
        self.put_model(shape_model(shape_of(level)), *offsets_m, turn=turn)

    def put_model(self, made, *offsets_m, turn=UPRIGHT, variants=()):
        resident = self.residents.add(located(made, self.demo, [self.folder], variants, "test.s"))
        self.stands.append(([resident.drawable], placements(EYE + offsets_m, turn, 0)))

    def take_inside(self):
        """What was put last becomes part of the interior."""
        self.inside.append(self.stands.pop())

    def take_far(self):
        """What was put last becomes the distant mountains."""
        self.far = self.stands.pop()

    def picture(
        self, heading_deg=0.0, pitch_deg=0.0, field_deg=55.0, *, hour=12.0, weather=Weather.CLEAR, things=None, **air
    ):
        """Under a cloudless summer sky, unless told otherwise."""
        scene = build_scene(
            1, self.inside + self.stands, self.grounds, {}, **({"distant": self.far} if self.far else {})
        )
        inside = sum(len(rows) for _, rows in self.inside)
        things = (things or Things())._replace(interior=[scene.placements[:inside]])
        usual = usual_air(Season.SUMMER, weather)
        air = usual._replace(**{"cloud": usual.cloud * (weather != Weather.CLEAR)} | air)
        self.ambience = ambience_at(Season.SUMMER, weather, air, hour * 3600, EYE)
        width, height = self.screen.target().size
        moment = Moment(
            SimpleNamespace(clock_s=hour * 3600, pending_s=0.0),
            replace(scene, placements=scene.placements[inside:]),
            View(EYE, math.radians(heading_deg), math.radians(pitch_deg), math.radians(field_deg)),
            Stance(),
            {},
            self.ambience,
            ElapsedTime(0.0, 0.0),
            1.0,
            width / height,
            True,
        )
        moment = moment._replace(cover=Tunnels().cover(moment.scene, moment.view, 0.0))
        viewer = WorldViewer(self.graphics)
        for _ in range(self.undrawn_frames + 1):
            self.world = viewer.world(moment, [things])
        self.renderer.draw(self.world, self.screen.target(), settled=self.settled)
        assert self.screen.ctx.error == "GL_NO_ERROR"
        return np.frombuffer(self.screen.target().read(), np.uint8).reshape(height, width, 3)[::-1].astype(int)


def sheet(texture, surface, size_m, cells):
    """A square of that many cells each way, which faces south."""
    u, v = np.meshgrid(*[np.linspace(0, 1, cells + 1)] * 2)
    positions = np.stack([(2 * u - 1) * size_m, (1 - 2 * v) * size_m, 0 * u], axis=-1).astype(np.float32)
    builder = ModelBuilder()
    builder.add_vertices(pack_vertices(positions, np.stack([u, v], axis=-1), (0, 1, 0), 1))
    first = np.arange((cells + 1) ** 2).reshape(cells + 1, -1)[:-1, :-1].reshape(-1, 1)
    material = model.Material(surface, texture, "", detail="neutral.ace")
    builder.add_mesh(
        bounding_sphere(positions), [(material, first + np.array([0, 1, cells + 2, 0, cells + 2, cells + 1]))]
    )
    return builder.build()
