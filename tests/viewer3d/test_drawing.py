"""From shape and texture files to pixels, through the game's own culling and renderer, with no window."""

import numpy as np
import pytest
from PIL import Image
from pytest import approx

from common.conditions import Season, Weather
from common.errors import FatalError
from common.settings import Preset
from msts.ace import write_ace
from msts.material import Blend, Material
from run.screens import Offscreen
from tests.viewer3d.models import run_inline, shape_of, square_level
from viewer3d.culling import cull
from viewer3d.gpu.renderer import Renderer
from viewer3d.graphics import PRESETS
from viewer3d.model import placements
from viewer3d.residents import Residents
from viewer3d.scene import build_scene
from viewer3d.scenery.shape_model import shape_model
from viewer3d.scenery.textures import located
from viewer3d.sky import sky_at
from viewer3d.view import View
from viewer3d.world import World

EYE = np.array([-2.2e7, 100, 3e7])
"""As far out as real routes are, where float32 steps by 2 m."""
RED, GREEN, BLUE, WHITE = (255, 0, 0, 255), (0, 255, 0, 255), (0, 0, 255, 255), (255, 255, 255, 255)


class Studio:
    def __init__(self, folder, demo, preset=Preset.LOW):
        try:
            self.screen = Offscreen((64, 64))
        except FatalError as error:
            pytest.skip(str(error))
        self.folder, self.demo, self.graphics, self.stands = folder, demo, PRESETS[preset], []
        self.renderer = Renderer(self.screen.ctx, self.graphics)
        self.residents = Residents(self.renderer.store, run_inline, self._at_once, demo)

    def _at_once(self, future, take):
        self.renderer.store.serve(1, 0)
        take(future.result())

    def texture(self, name, colours):
        """Rows of colours from the top, each a block of texels."""
        pixels = np.kron(np.uint8(colours), np.ones((16, 16, 1), np.uint8))
        if name.endswith(".dds"):
            Image.fromarray(pixels).save(self.folder / name, pixel_format="DXT5")
        else:
            write_ace(self.folder / name, pixels)

    def put(self, texture, *offsets_m, turn=(1, 1, 1), size_m=1.0, **material):
        shape = shape_of(square_level(material=Material(texture, lit=False, **material), size_m=size_m))
        resident = self.residents.add(located(shape_model(shape), self.demo, [self.folder], (), "test.s"))
        self.stands.append(([resident.drawable], placements(EYE + offsets_m, np.diag(turn), 0)))

    def picture(self, heading_r=0.0):
        scene, view = build_scene(1, self.stands, {}, {}), View(EYE, heading_r, 0.0)
        tables = scene.models, scene.meshes, scene.parts, scene.placements, scene.placements[:0]
        self.draws, opaque, instances, triangles = cull(view.sight(1, self.graphics), *tables)
        uniforms = view.uniforms(1, self.graphics, sky_at(43200, 0.9, Season.SUMMER, Weather.CLEAR), 0)
        world = World(uniforms, instances, self.draws[:opaque], self.draws[opaque:], triangles)
        self.renderer.draw(world, self.screen.target())
        return np.frombuffer(self.screen.target().read(), np.uint8).reshape(64, 64, 3)[::-1].astype(int)


@pytest.fixture(params=[Preset.LOW, Preset.HIGH])
def studio(request, tmp_path, demo_content):
    made = Studio(tmp_path, demo_content, request.param)
    yield made
    made.screen.close()


def is_colour(pixel, colour):
    return pixel == approx(np.array(colour[:3]), abs=8)


@pytest.mark.parametrize("name", ["quarters.ace", "quarters.dds"])
def test_a_texture_is_upright_and_not_mirrored(studio, name):
    studio.texture(name, [[RED, GREEN], [BLUE, WHITE]])
    studio.put(name, (0, 0, 2))
    picture = studio.picture()
    assert all(map(is_colour, picture[[16, 16, 48, 48], [16, 48, 16, 48]], (RED, GREEN, BLUE, WHITE)))


def test_looking_north_east_is_on_the_right_to_within_a_pixel(studio):
    studio.texture("red.ace", [[RED]])
    studio.put("red.ace", (1.3, 0, 5), size_m=0.3)
    _, columns = np.nonzero(studio.picture()[..., 2] < 50)
    assert columns.mean() == approx(31.5 + 32 * (1.3 / 5) / np.tan(np.radians(27.5)), abs=1)


def test_the_back_of_a_face_is_not_drawn(studio):
    sky = studio.picture()
    studio.texture("red.ace", [[RED]])
    studio.put("red.ace", (0, 0, 2), turn=(-1, 1, -1))
    assert (studio.picture() == sky).all()


@pytest.mark.parametrize(
    ("material", "left", "right"),
    [
        ({}, RED, RED),
        ({"alpha_test": True}, BLUE, RED),
        ({"blend": Blend.ALPHA}, BLUE, (200, 0, 55)),
        ({"blend": Blend.ADD}, BLUE, (200, 0, 255)),
    ],
)
def test_alpha_is_ignored_tested_blended_or_added_as_the_material_says(studio, material, left, right):
    studio.texture("blue.ace", [[BLUE]])
    studio.texture("glass.ace", [[(255, 0, 0, 0), (255, 0, 0, 200)]])
    studio.put("glass.ace", (0, 0, 2), **material)
    studio.put("blue.ace", (0, 0, 3), size_m=3)
    picture = studio.picture()
    assert is_colour(picture[32, 16], left)
    assert is_colour(picture[32, 48], right)


def test_panes_of_glass_blend_from_back_to_front_whatever_their_order_in_the_scene(studio):
    for name, colour in (("white", WHITE), ("red", (255, 0, 0, 128)), ("green", (0, 255, 0, 128))):
        studio.texture(f"{name}.ace", [[colour]])
    studio.put("red.ace", (0, 0, 3), (0, 0, 7), blend=Blend.ALPHA)
    studio.put("green.ace", (0, 0, 5), blend=Blend.ALPHA)
    studio.put("white.ace", (0, 0, 9))
    assert is_colour(studio.picture()[32, 32], (191, 96, 32))


def test_a_thousand_copies_are_one_draw_of_those_in_view(studio):
    studio.texture("red.ace", [[RED]])
    studio.put("red.ace", *((0, 0, z) for z in (*range(10, 510), *range(-510, -10))))
    studio.picture()
    assert studio.draws["instances"].tolist() == [500]
    studio.picture(heading_r=np.pi / 2)
    assert len(studio.draws) == 0


@pytest.mark.parametrize("content", [None, b"rubbish"])
def test_a_missing_or_broken_texture_is_plain_not_black_and_is_reported(studio, log, content):
    if content:
        (studio.folder / "wall.ace").write_bytes(content)
    studio.put("wall.ace", (0, 0, 2))
    pixel = studio.picture()[32, 32]
    assert pixel.min() > 80
    assert np.ptp(pixel) < 30
    (line,) = log.lines()
    assert "wall.ace" in line
    assert "stand-in" in line
