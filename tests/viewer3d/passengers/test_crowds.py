"""The figures on the demo's platforms: where they stand, how many there are, and where they walk."""

import numpy as np
import pytest

from common.clock import ElapsedTime
from demo.standins import PEOPLE
from run.simulation import build_simulator
from run.start import StartOptions, resolve_start
from simulator.commands import SetAutopilot
from simulator.passengers.queries import ReadCrowds, TakeSurvey
from tests.simulator.runs import run_until
from viewer3d.model import PART_POSE
from viewer3d.moment import Moment
from viewer3d.passengers.crowds import Crowds
from viewer3d.passengers.standing_room import room_wanted
from viewer3d.passengers.walks import ROWS_EACH
from viewer3d.scene import Scene
from viewer3d.scenery.land import Setting
from viewer3d.view import looking_at


def room_of(start, platform):
    name, _, job = room_wanted(platform)
    return job(Setting(start.content, start.route, start.season, start.weather), name, "").rig


class Platform:
    """The first at Ashby Mill, as the tutorial's train comes in."""

    def __init__(self):
        self.start = resolve_start(StartOptions(activity="1_tutorial"))
        self.simulator, world = build_simulator(self.start), self.start.scenario.world
        self.number, self.station = world.diagrams[0].platforms[1], world.network.trips[0].stations[1]
        self.room, self.side = room_of(self.start, self.number), world.gazetteer.platforms[self.number].side
        rigged = {name: (row, None) for row, name in enumerate(PEOPLE)}
        self.scene = Scene(rigged=rigged | {room_wanted(self.number).file: (99, self.room)})
        self.crowds = Crowds(self.simulator.query)
        self.view = looking_at(self.room.line_m[0] + (0, 9, 0), self.room.line_m[8])
        self.simulator.apply(SetAutopilot(True))
        self.simulator.update(240)

    def figures(self):
        """Along, across and above the track."""
        moment = Moment(
            self.simulator.snapshot(), self.scene, self.view, None, {}, None, ElapsedTime(2, 2), 1, 1.5, True
        )
        self.rows = np.concatenate(self.crowds.things(moment).placements)
        return self.room.places_of(self.rows["position"][self.rows["model"] != PART_POSE])

    def crowd(self):
        return next(each for each in self.simulator.query(ReadCrowds(0, 0, 1e9)) if each.station == self.station)


@pytest.fixture(scope="module")
def platform(demo_content):
    """For tests in which no time passes."""
    return Platform()


def test_one_figure_stands_on_the_platform_for_each_who_waits(platform):
    along_m, across_m, height_m = platform.figures().T
    assert len(along_m) == (platform.crowd().platform == platform.number).sum() > 15
    assert len(platform.crowd().number) == platform.simulator.query(TakeSurvey()).waiting[platform.station, 0]
    assert len(platform.rows) == ROWS_EACH * len(along_m) and len(set(platform.rows["model"])) > 8
    assert (platform.side * across_m > 1.55).all() and (platform.side * across_m < 6.2).all()
    assert ((along_m > 0) & (along_m < 170)).all() and height_m == pytest.approx(1.15, abs=0.12)


def test_people_get_off_and_walk_away_and_the_others_walk_to_the_doors(demo_content):
    platform = Platform()
    run_until(platform.simulator, lambda now: now.cab.speed_mps < 0.2)
    waiting = len(platform.figures())
    run_until(platform.simulator, lambda _: platform.crowd().callings)
    (calling,), counts, nearest_m = platform.crowd().callings, [], []
    for _ in range(170):
        places_m = platform.figures()
        counts.append(len(places_m))
        nearest_m.append(np.abs(places_m[:, 1]).min(initial=9))
        platform.simulator.update(0.5)
    assert counts[0] == pytest.approx(waiting, abs=1) and max(counts) > waiting + calling.alighted / 3
    assert min(nearest_m) < 1.55 and counts[-1] == (platform.crowd().platform == platform.number).sum() < waiting / 2


def test_a_click_picks_the_one_under_the_pointer(platform):
    platform.figures()
    numbers, points_m = platform.crowds._platforms[platform.number].waiting()
    view = looking_at(points_m[3] + (0.3, 6, 0.3), points_m[3] + (0, 1.1, 0))
    assert platform.crowds.clicked(view, (0.5, 0.5), 1.5) == (platform.station, numbers[3])
    assert platform.crowds.clicked(view._replace(pitch_r=1.0), (0.5, 0.5), 1.5) is None


def test_a_real_platform_is_found_at_its_own_height(real_content):
    start = resolve_start(StartOptions(str(real_content / "ROUTES" / "Roztocze"), activity="P22108 Solina"))
    rooms = [room_of(start, number) for number in start.scenario.world.diagrams[0].platforms if number >= 0]
    assert all(len(room.spots_m) > 23 and -1 <= room.floor_m < 1.6 for room in rooms)
    assert sum(room.floor_m > 0.3 for room in rooms) >= 2
