"""Small files that once gave an exception or asked for gigabytes, each with what should come of it."""

import re
import shutil
from pathlib import Path

import msgspec
import numpy as np
import pytest

from common.errors import FatalError
from msts.cab import Dial
from msts.cab_file import read_cab
from msts.container import write_text
from msts.document import read_text
from msts.world import read_world, world_files, world_name
from run.simulation import build_simulator
from run.start import StartOptions, resolve_start
from simulator.keeping import pack
from simulator.passengers.core.atlas import Basis, Table
from simulator.passengers.core.costs import Kind
from simulator.passengers.core.rules import Rules
from simulator.recorder import Recorder
from simulator.saves import History, Keyframe
from simulator.soundness import require_sound
from tests.viewer3d.models import setting_of
from viewer3d.cabs.panel import load_panel
from viewer3d.cabs.sources import Light
from viewer3d.scenery import jobs, sweep, transfers

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

PLACED = "UiD ( 1 ) Position ( 0 0 0 ) QDirection ( 0 0 0 1 )"


def bare_copy(demo_content, name, folder):
    left_out = shutil.ignore_patterns("*.ace", "*.s", "*.sd", "LO_TILES")
    return shutil.copytree(demo_content / "ROUTES" / name, folder / "ROUTES" / name, ignore=left_out)


@pytest.fixture(scope="module")
def tutorial(demo_content):
    return resolve_start(StartOptions(living_world=True))


@pytest.fixture
def scenery_of(demo_content, tmp_path):
    def load(objects):
        route = bare_copy(demo_content, "LAKES", tmp_path)
        tile = min(world_files(route))
        write_text(route / "WORLD" / world_name(tile), "w0", f"Tr_Worldfile ( {objects} )")
        return jobs.load_scenery(setting_of(route, demo_content), tile, frozenset()).models

    return load


def test_trees_of_no_possible_size_are_cut_down_to_size(scenery_of):
    forest = f"Forest ( {PLACED} TreeTexture ( a.ace ) Area ( 900 900 ) TreeSize ( 1e37 1e37 ) Population ( 9 ) )"
    trees = scenery_of(forest)[0]
    assert 0 < np.ptp(trees.vertices["position"][:, 1]) < 2000


def test_transfers_cannot_cover_a_tile_without_end(scenery_of, log, monkeypatch):
    monkeypatch.setattr(transfers, "MOST_VERTICES", 100_000)
    laid = scenery_of(f"Transfer ( {PLACED} FileName ( a.ace ) Width ( 2000 ) Height ( 2000 ) ) " * 2000)[1]
    assert 0 < len(laid.vertices) <= 100_000
    assert any("transfers need over 100,000 vertices" in line for line in log.lines())


def test_a_transfer_that_is_too_narrow_to_see_is_left_out(scenery_of):
    assert not len(scenery_of(f"Transfer ( {PLACED} FileName ( a.ace ) Width ( 1e-30 ) Height ( 9 ) )")[1].vertices)


def test_a_dial_far_off_the_picture_lights_none_of_it(demo_content):
    file = demo_content / "TRAINS/TRAINSET/footplate_diesel/CABVIEW/cab.cvf"
    cab = read_cab(file)
    dial = next(each for each in cab.controls if isinstance(each, Dial))
    dials = {0: dial, 1: msgspec.structs.replace(dial, box=(-1e9, -1e9, 9.0, 9.0))}
    assert len(load_panel(file, cab.views[0], dials, Light.DAY).backlights) == 1


def test_track_that_is_coiled_for_miles_is_left_out_and_the_rest_is_drawn(scenery_of, log, monkeypatch):
    def dynamic(is_curve, amount, radius_m):
        section = f"TrackSection ( SectionCurve ( {is_curve} ) 1 {amount} {radius_m} )"
        return f"Dyntrack ( {PLACED} TrackSections ( {section} ) ) "

    monkeypatch.setattr(sweep, "MOST_VERTICES", 100_000)
    models = scenery_of(dynamic(1, 4000, 2) * 2000 + dynamic(0, 100, 0))
    assert all(len(model.vertices) <= 100_000 for model in models)
    lengths_m = [np.ptp(model.vertices["position"][:, 2]) for model in models if len(model.vertices)]
    assert pytest.approx(100, abs=0.1) in lengths_m
    assert any("leaving some out" in line for line in log.lines())


def test_a_road_s_crossing_that_has_no_position_still_has_its_traffic(demo_content, tmp_path):
    route = bare_copy(demo_content, "VALE", tmp_path)
    write_text(route / "VALE.rdb", "T0", re.sub(r"TrItemRData \([^)]*\)", "", read_text(route / "VALE.rdb")))
    worlds = map(read_world, world_files(route).values())
    tile = next(world.tile for world in worlds if world.car_spawners and world.level_crossings)
    assert jobs.load_scenery(setting_of(route, demo_content), tile, frozenset()).workings.lanes


@pytest.mark.parametrize(
    "change",
    [
        lambda state: state["activity"]["schedules"]["rows"].pop(),
        lambda state: state["activity"]["schedules"].pop("stages"),
        lambda state: state["signals"]["due"].append(10**6),
        lambda state: state["traffic"]["runs"].append(state["traffic"]["runs"][0]),
        lambda state: state["traffic"]["trains"][0].update(posted=[(0.0, 9.0, 20.0)]),
        lambda state: state["activity"]["log"].update(stores=[1.0]),
        lambda state: state["signals"].update(draw_states=[10**12] * len(state["signals"]["draw_states"])),
        lambda state: state["world"]["travellers"].update(drawn_to_s=-1e37),
        lambda state: state["world"]["travellers"]["accounts"]["custom"].__setitem__(0, 1e9),
        lambda state: state["traffic"]["trains"][1]["lump"].update(front_m=np.inf),
    ],
)
def test_a_state_that_does_not_fit_its_scenario_is_refused_when_it_is_opened(tutorial, change):
    state = msgspec.msgpack.decode(pack(simulator := build_simulator(tutorial)))
    change(state)
    history = History((), (Keyframe.of(0, 0, msgspec.msgpack.encode(state)),))
    with pytest.raises(FatalError, match="does not fit its route and trains"):
        Recorder(simulator).open(history, Path("a.fpsave"), replay=False)


def test_a_state_in_which_the_computer_s_train_has_no_speed_limit_is_refused(tutorial):
    first = pack(simulator := build_simulator(tutorial))
    simulator.update(100)
    require_sound(pack(simulator), first)
    state = msgspec.msgpack.decode(pack(simulator))
    for train in state["traffic"]["trains"]:
        train["posted"] = []
    with pytest.raises(ValueError, match="posted"):
        require_sound(msgspec.msgpack.encode(state), first)


def test_a_state_in_which_a_train_has_made_more_calls_than_it_has_is_refused(tutorial):
    state = msgspec.msgpack.decode(pack(simulator := build_simulator(tutorial)))
    state["world"]["reached"] = {0: 1000}
    history = History((), (Keyframe.of(0, 0, msgspec.msgpack.encode(state)),))
    with pytest.raises(FatalError, match="impossible calls"):
        Recorder(simulator).open(history, Path("a.fpsave"), replay=False)


def test_a_train_that_holds_more_track_than_there_is_does_not_hang_the_game(tutorial):
    (simulator := build_simulator(tutorial)).update(100)
    state = msgspec.msgpack.decode(pack(simulator))
    state["traffic"]["dispatcher"]["holdings"][1]["bounds_m"][-1] = 1e6
    history = History((), (Keyframe.of(5000, 0, msgspec.msgpack.encode(state)),))
    Recorder(simulator).open(history, Path("a.fpsave"), replay=False)
    simulator.update(100)
    assert msgspec.msgpack.decode(pack(simulator))["traffic"]["trains"][1]["known_m"] == pytest.approx(1e6)


@pytest.mark.parametrize("time_s", [-1e6, np.nan])
def test_no_times_give_passengers_a_negative_cost(tutorial, time_s):
    network = tutorial.scenario.world.network
    times = (np.full_like(each, time_s).tobytes() for each in (network.booked_drive_s(), network.booked_wait_s()))
    assert np.min(Table(network, Kind.BALANCE, Basis(Rules(), *times)).routes) == 0


def never_started(state):
    atlas = state["world"]["travellers"]["atlas"]
    atlas["started_s"] = np.full(len(atlas["started_s"]) // 8, np.nan).tobytes()


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (never_started, "impossible times"),
        (lambda state: state["world"]["travellers"].update(capacities={0: [1] * 9}), "room for cargoes"),
        (lambda state: state["trains_stored"]["trains"][0]["kept"].update(rear_m=1e6), "ends"),
    ],
)
def test_a_state_with_impossible_figures_is_refused_with_the_reason(tutorial, change, reason):
    state = msgspec.msgpack.decode(pack(simulator := build_simulator(tutorial)))
    change(state)
    history = History((), (Keyframe.of(0, 0, msgspec.msgpack.encode(state)),))
    with pytest.raises(FatalError, match=reason):
        Recorder(simulator).open(history, Path("a.fpsave"), replay=False)
