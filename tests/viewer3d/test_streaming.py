"""Tiles come and go with the camera, and take what only they used with them."""

import itertools
import shutil

import numpy as np

from common.coordinates import tile_of
from msts.world import world_files
from tests.viewer3d.models import done, run_inline, setting_of
from viewer3d.gpu.store import Stored
from viewer3d.streaming import Focus, Streaming, tiles_within

VIEW_M = 600


class CountingStore:
    def __init__(self):
        self.held, self._names = set(), itertools.count(1)

    def add_model(self, _):
        name = next(self._names)
        self.held.add(name)
        return done(Stored(name))

    add_texture = add_model

    def retire(self, stored, scene_version):
        self.held -= {each.name for each in stored}


def streaming_of(route, demo):
    store, tiles = CountingStore(), world_files(route)
    busiest = max(tiles, key=lambda tile: tiles[tile].stat().st_size)
    return Streaming(setting_of(route, demo), VIEW_M, run_inline, store), store, (busiest[0] * 2048, busiest[1] * 2048)


def settle(streaming, camera, train=None):
    version = None
    while version != streaming.scene.version:
        version = streaming.scene.version
        streaming.follow(Focus(camera, train or camera))
    return streaming.scene


def names_in(scene):
    return set(np.concatenate([scene.parts[field] for field in ("texture", "detail", "vertex_array")]).tolist()) - {0}


def test_tiles_are_listed_nearest_first_by_their_nearest_edge():
    assert tiles_within((1000, 600), 430) == [(0, 0), (1, 0), (0, 1), (1, 1)]
    assert tiles_within((1000, 600), 424) == [(0, 0), (1, 0), (0, 1)]


def test_going_away_and_coming_back_leaves_just_what_was_there(demo_content):
    streaming, store, home = streaming_of(demo_content / "ROUTES" / "LAKES", demo_content)
    first = settle(streaming, home)
    held, placed = len(store.held), first.placements.copy()
    away = settle(streaming, (home[0] + 20 * 2048, home[1]))
    assert list(away.grounds) == [tile_of(home[0] + 20 * 2048, home[1])]
    assert store.held == names_in(away)
    assert len(settle(streaming, home).placements) == len(placed) > 10
    assert len(store.held) == held
    assert (first.placements == placed).all()


def test_the_train_s_tile_stays_while_the_camera_is_elsewhere(demo_content):
    streaming, _, home = streaming_of(demo_content / "ROUTES" / "LAKES", demo_content)
    assert tile_of(*home) in settle(streaming, (home[0] + 20 * 2048, home[1]), train=home).grounds


def test_a_broken_shape_costs_only_itself(demo_content, tmp_path, log):
    shutil.copytree(demo_content, tmp_path / "install", ignore=shutil.ignore_patterns("VALE", "TRAINS", "SOUND"))
    route = tmp_path / "install" / "ROUTES" / "LAKES"
    streaming, _, home = streaming_of(demo_content / "ROUTES" / "LAKES", demo_content)
    whole = len(names_in(settle(streaming, home)))
    shapes = sorted(route.glob("SHAPES/*.s"))
    for shape in shapes[::2]:
        shape.write_bytes(shape.read_bytes()[:40])
    streaming, _, home = streaming_of(route, demo_content)
    assert 5 < len(names_in(settle(streaming, home))) < whole
    assert log.lines()
    assert all(line.endswith("left out") for line in log.lines())
