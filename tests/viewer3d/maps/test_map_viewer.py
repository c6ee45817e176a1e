"""The map of the demo's timetable in the morning, worked by keys and mouse."""

import itertools
import math
import random

import numpy as np
import pytest
from pytest import approx

from run.driving.painter import Painter
from run.driving.screens import Offscreen
from simulator.queries import ListTrains, NotYet
from simulator.tower.views import ReadTower
from simulator.track.graph import Place
from tests.viewer3d.flat.console import SIZE, Console, morning
from viewer3d.flat.seam import Hands
from viewer3d.maps import colours
from viewer3d.maps.atlas import LEG_M, Kind, Thing
from viewer3d.maps.picture import scale_step


@pytest.fixture(scope="module")
def railway(demo_content):
    return morning()


@pytest.fixture
def console(railway):
    return railway.reopen()


@pytest.fixture(scope="module")
def painter():
    screen = Offscreen(SIZE)
    yield Painter(screen)
    screen.close()


def colours_round(picture, at, reach=1):
    x, y = round(at[0]), round(at[1])
    return np.asarray(picture.crop((x - reach, y - reach, x + reach + 1, y + reach + 1))).reshape(-1, 3) / 255


def shows(picture, at, colour, reach=1):
    return np.abs(colours_round(picture, at, reach) - colour[:3]).max(axis=1).min() < 0.12


def running(console):
    return next(train for train in console.map.traffic.trains if train.speed_mps > 10 and not train.is_driven)


def test_it_opens_on_the_whole_route_with_every_train(console, painter):
    corners = console.map.view.to_screen(console.start.scenario.layout.sections.start_m[:, ::2])
    assert all(console.picture.box.holds(each) for each in corners.tolist())
    assert np.ptp(corners[:, 1]) > 0.7 * console.picture.box.height
    others = {row.working for row in console.simulator.query(ListTrains())}
    assert len(others) > 1
    assert others <= set(console.map.traffic.index)
    picture = console.painted(painter)
    assert all(shows(picture, console.map.on_screen(Thing(Kind.TRAIN, each)), colours.COMPUTER, 6) for each in others)


def test_between_answers_each_car_is_where_the_3d_view_has_it(console):
    train = running(console)
    console.frame(0.1).frame(0.1)
    traffic = console.map.traffic
    assert traffic.clock_s < console.simulator.clock_s - 0.15
    fronts, rears, _ = traffic.cars(np.arange(len(traffic.trains)) == traffic.index[train.train])
    middles, snapshot = (
        (fronts + rears) / 2,
        console.simulator.snapshot(eye_m=console.map.atlas.rails.world_point(fronts[0])),
    )
    true = (each.bogie_position_m.mean(axis=1) @ (1, 0, 1j) for each in snapshot.trains)
    own = min(true, key=lambda cars: abs(cars.mean() - middles.mean()))
    assert len(own) == len(middles)
    assert min(np.abs(own - middles).max(), np.abs(own[::-1] - middles).max()) < 1.0


def test_the_wheel_zooms_about_the_pointer_and_a_drag_moves_the_map_with_it(console):
    view = console.map.view
    under_m, scale = view.to_world(700, 300), view.pt_per_m
    console.wheel(700, 300, 6)
    assert view.pt_per_m > 5 * scale
    assert view.to_screen(under_m) == approx((700, 300), abs=0.01)
    console.point(700, 300, is_down=True).point(772, 336, is_down=True, left_drag=(0.1, -0.05)).point(772, 336)
    assert view.to_screen(under_m) == approx((772, 336), abs=0.01)
    assert console.map.chosen is None
    assert console.tap("Home").map.view.pt_per_m == approx(scale)


def test_the_route_cannot_be_lost(console):
    scale = console.map.view.pt_per_m
    assert console.wheel(700, 300, -100).map.view.pt_per_m > scale / 3
    console.point(700, 300, is_down=True).point(700, 300, is_down=True, left_drag=(50.0, 0.0))
    assert any(console.picture.box.holds(console.map.on_screen(Thing(Kind.STATION, n))) for n in range(5))


def test_search_ignores_case_and_accents_and_its_letters_are_not_keys(console):
    console.tap("Ctrl+F", "L", "N").frame(typed="ÉLMSTEAD  jx\bu").tap("Enter")
    assert (console.picture.card.account[:2], console.picture.has_legend) == (("Station", "Elmstead Junction"), False)
    assert console.map.on_screen(console.map.chosen) == approx(console.picture.box.middle)
    assert console.search("no such place").map.is_typing
    assert [console.tap("Esc").picture.card is None for _ in range(2)] == [False, True]
    assert not console.pace.is_paused


def test_a_followed_train_stays_in_the_middle_until_the_map_is_moved(console):
    console.search(running(console).name)
    thing, before_m = console.map.chosen, console.map.view.centre_m
    console.frame(3.0)
    assert math.dist(console.map.view.centre_m, before_m) > 20
    assert console.map.on_screen(thing) == approx(console.picture.box.middle)
    before_m = console.tap("Left").map.view.centre_m
    assert console.frame(3.0).map.view.centre_m == approx(before_m)


def test_n_goes_round_all_the_trains(console):
    console.pace.pause(True)
    count = len(console.map.traffic.trains)
    assert len({console.tap("N").map.chosen for _ in range(count)}) == count


def test_a_standing_train_says_why(console):
    while not (train := next((t for t in console.map.traffic.trains if not t.speed_mps and not t.is_driven), None)):
        console.frame(20.0)
    why = next(row.status for row in console.simulator.query(ListTrains()) if row.working == train.train)
    console.search(train.name).tap("Esc").point(*console.map.on_screen(Thing(Kind.TRAIN, train.train)))
    assert (console.picture.tip.title, console.picture.tip.text.lower()) == (train.name, why.lower())
    assert console.click(*console.picture.tip.at).picture.card.account.prose.lower() == why.lower()


def test_signals_points_and_reservations_are_drawn_as_they_stand(console, painter):
    console.pace.pause(True)
    state, atlas, view = console.simulator.query(ReadTower()), console.map.atlas, console.map.view
    layout, plan = console.start.scenario.layout, console.start.scenario.signals

    def seen_at(place):
        view.look_at(layout.pose_at(place)[0][::2], 12.0)
        return console.frame().painted(painter)

    at_danger = next(number for number in atlas.signals if plan.signals[number].stops and number not in state.aspects)
    for signal, aspect in ((at_danger, 0), max(state.aspects.items(), key=lambda each: each[1])):
        picture = console.search(plan.signals[signal].name).painted(painter)
        assert shows(
            picture, console.map.on_screen(Thing(Kind.SIGNAL, signal)), colours.LAMPS["Clear" if aspect else "Stop"]
        )
    console.tap("Esc")

    way, from_m, to_m = running(console).reserved[-1]
    assert shows(seen_at(Place(way, (from_m + to_m) / 2)), view.box_middle, colours.RESERVED)
    busy = {span.way >> 1 for train in state.trains for span in (*train.occupied, *train.reserved)}
    graph, points = layout.graph, console.simulator.snapshot().points
    facing = (way for way in range(len(graph.length_m)) if len(set(graph.onward[way])) == 2)
    toe = next(
        way for way in facing if not busy & set(graph.onward[way] >> 1) and graph.length_m[graph.onward[way]].min() > 80
    )
    for leg in graph.onward[toe].tolist():
        colour = colours.SET if leg == graph.next_way(toe, points) else colours.NOT_SET
        assert shows(seen_at(Place(leg, LEG_M - 2)), view.box_middle, colour, 0)


def test_a_platform_lies_beside_its_track_away_from_the_next_and_is_named(console, painter):
    console.pace.pause(True)
    atlas, view = console.search("Elmstead Junction").tap("Esc").map.atlas, console.map.view
    number = atlas.platform_labels.index("Elmstead Junction 2")
    middle, other = atlas.platforms.middles[[number, atlas.platform_labels.index("Elmstead Junction 1")]]
    outwards = (middle - other) / abs(middle - other)
    view.look_at(np.array([middle.real, middle.imag]), 2.0)
    picture = console.frame().painted(painter)
    beside, between = (view.to_screen(np.array([at.real, at.imag])) for at in middle + outwards * np.array([6.5, -2]))
    assert shows(picture, beside, colours.PLATFORM, 0) and not shows(picture, between, colours.PLATFORM, 0)
    assert math.dist(np.reshape(dict(console.picture.painter.labelled)["2"], (2, 2)).mean(axis=0), beside) < 60
    assert console.click(*beside).map.chosen == Thing(Kind.PLATFORM, number)


def test_at_no_scale_do_labels_overlap_and_more_come_with_zoom(console, painter):
    console.search("Elmstead yard 1")
    named = set()
    for _ in range(9):
        console.painted(painter)
        labelled = console.picture.painter.labelled
        for (_, one), (_, other) in itertools.combinations(
            [*labelled, ("", sum(console.picture.card.box.corners, ()))], 2
        ):
            assert one[2] <= other[0] or other[2] <= one[0] or one[3] <= other[1] or other[3] <= one[1]
        sidings = {text for text, _ in labelled} & set(console.map.atlas.sidings.names)
        assert not sidings or console.map.view.pt_per_m > 1
        named |= sidings
        console.wheel(*console.picture.box.middle, -2 if named else 1)
    assert named


def test_the_camera_is_sent_to_the_track_and_a_train_is_named(railway):
    sent = []
    console = railway.reopen(look_at=lambda *place: sent.append(place))
    console.point(900, 300, is_right_click=True)
    assert console.start.scenario.layout.locate(sent[0][0], 0.5)
    assert sent[0][1] is None
    train = running(console)
    button = next(each for each in console.search(train.name).picture.buttons if each.sign == "See in 3D")
    console.click(*button.box.middle)
    assert sent[1][1] == train.train


def test_before_a_far_simulator_has_answered_the_map_shows_the_track(railway, painter):
    class Silent:
        def query(self, request):
            raise NotYet

    console = railway.reopen(simulator=Silent()).search("Elmstead Junction").tap("N", "End", "F", "Enter", "Home")
    assert shows(
        console.click(5, 400).painted(painter), console.map.on_screen(Thing(Kind.STATION, 0)), (0.93, 0.94, 0.95)
    )


@pytest.mark.parametrize(
    ("pt_per_m", "metric", "length_m", "words"),
    [(1, True, 100, "100 m"), (0.03, True, 5000, "5 km"), (1, False, 152.4, "500 ft"), (0.04, False, 3218.688, "2 mi")],
)
def test_the_scale_bar_is_a_round_length(pt_per_m, metric, length_m, words):
    assert scale_step(pt_per_m, metric) == (approx(length_m), words)


@pytest.mark.parametrize("route", ["stjlc", "Roztocze", "lalek TD"])
def test_each_real_route_is_mapped_and_all_that_is_listed_can_be_shown(real_content, painter, route):
    console = Console(str(real_content / "ROUTES" / route), living_world=False)
    for text in ("station", "siding", "signal", "train"):
        console.search(text).painted(painter)
        console.tap("Esc")
    assert shows(console.tap("End").wheel(640, 380, -6).painted(painter), console.picture.box.middle, colours.DRIVEN, 3)


def test_a_train_moves_evenly_when_snapshots_are_shown_behind_the_answers(console):
    thing, snapshots, fronts = Thing(Kind.TRAIN, running(console).train), [], []
    for _ in range(60):
        console.simulator.update(0.04)
        snapshots.append(console.simulator.snapshot())
        console.map.step(Hands(console.picture.box), snapshots[max(len(snapshots) - 5, 0)], 0.04)
        fronts.append(console.map.traffic.fronts[console.map.traffic.index[thing.number]])
    steps_m = np.abs(np.diff(fronts[10:]))
    assert steps_m == approx(steps_m.mean(), abs=0.2)  # Answers are rounded to 0.1 m. A frame's run is 0.5 m.


@pytest.mark.parametrize("size", [(1280, 720), (60, 30)])
def test_whatever_is_done_in_a_window_of_any_size_the_map_is_still_there(railway, painter, monkeypatch, size):
    monkeypatch.setattr(railway, "size", size)
    chance, console = random.Random(1), railway.reopen(look_at=lambda *_: None)
    chords = ["N", "Shift+N", "End", "F", "C", "L", "Home", "Enter", "Esc", "Ctrl+F", "Up", "Left", "Page Up", "-"]
    for turn in range(80):
        x, y = chance.uniform(0, size[0]), chance.uniform(size[1] / 10, size[1])
        console.tap(chance.choice(chords)).point(x, y, scroll=chance.randint(-9, 9), typed=chance.choice("e \b%"))
        console.frame(0.2).click(x, y)
        if turn % 8 == 0:
            console.painted(painter)
        if console.game.host.view != "map":
            console.tap("Tab")
    assert np.isfinite([*console.map.view.centre_m, console.map.view.pt_per_m]).all()
