"""Services on the demo's routes and on real ones: legal, in time, and replanned as if afresh."""

import functools
import itertools

import pytest

from benchmarks.services import fares_of_day
from common.errors import UsageError
from common.service_plans import Order, verdict_of
from msts.content import Content
from msts.path import read_path
from msts.route import load_route
from msts.timetable import read_timetable
from simulator.planner.route.export import export
from simulator.planner.route.planner import RoutePlanner
from simulator.planner.route.searches import greedy_search, usual_searches
from simulator.planner.route.showing import day_plan
from simulator.track.itinerary import match_path
from simulator.track.stretch import Stretch

DIESEL, GOODS = "footplate_passenger", "footplate_goods"


def new_planner(route, demo):
    return RoutePlanner(Content(route, demo), load_route(route))


planner_of = functools.cache(new_planner)


@pytest.fixture
def vale(demo_content):
    return planner_of(demo_content / "ROUTES/VALE", demo_content)


def shown(planner, *order, **more):
    return day_plan(planner, planner.plan(Order(*order, **more)))


def neighbours(service):
    return {frozenset(pair) for pair in itertools.pairwise(service.stops)}


def check_exported(planner, order, folder):
    """From the files alone: each path is on the track as planned, and starts where the train before it stopped."""
    day, layout = planner.plan(order), planner.supplies.layout
    trains = read_timetable(export(planner, day, day_plan(planner, day), folder)).trains
    by_name, ends = {train.name: train for train in trains}, {}
    for file in (folder / "PATHS").iterdir():
        (leg,) = match_path(layout, read_path(file), file)
        assert all(b in layout.graph.onward[a] for a, b in itertools.pairwise(leg.ways))
        stretch = Stretch(layout, leg.ways, 0)
        ends[file.stem] = [stretch.points_at(at_m)[0] for at_m in (leg.start_m, leg.end_m)]
        service = next(each for each in day.services if f" S{each.run.train + 1} " in file.name)
        hops = service.ways[file.stem.endswith("back")].hops
        assert {way for hop in hops[1:-1] for way in hop.ways} <= set(leg.ways)
    last = 0
    for train in trains:
        if forms := train.command("#dispose", "forms"):
            assert max(call.departure_s for call in train.calls) < by_name[forms.value].start_s
            assert ends[train.path.text][1] == pytest.approx(ends[by_name[forms.value].path.text][0], abs=5)
        last += not forms
    assert last == len(day.services) > 0


def test_a_train_cannot_turn_back_at_points(vale):
    """The branch leaves Elmstead Junction northward, as the main line does."""
    stops = [shown(vale, (DIESEL,), (home,), slot_min=120).services[0].stops for home in ("Highmoor", "Wendlemouth")]
    assert {"Highmoor", "Elmstead Junction"} <= set(stops[0])
    assert "Thornleigh" not in stops[0] and "Highmoor" not in stops[1]


def test_a_longer_slot_lets_a_train_go_further(vale):
    plans = [shown(vale, (DIESEL,), ("Kingsminster",), slot_min=minutes) for minutes in (15, 30, 60)]
    calls = [len(plan.services[0].stops) for plan in plans]
    assert calls[0] < calls[1] < calls[2] == 6
    for plan, minutes in zip(plans, (15, 30, 60), strict=True):
        assert all(t.calls[-1].arrival_s - t.calls[0].departure_s < 60 * minutes for t in plan.services[0].trains)


def test_services_call_at_a_home_and_leave_each_other_their_lines(vale):
    plan = shown(vale, (DIESEL, DIESEL, "footplate_unit", GOODS), ("elmstead junction", "Heronsgate"), slot_min=30)
    assert plan.proven and len(plan.services) > 1
    assert all({"Elmstead Junction", "Heronsgate"} & set(service.stops) for service in plan.services)
    assert not any(neighbours(a) & neighbours(b) for a, b in itertools.combinations(plan.services, 2))


def test_double_track_takes_a_second_train_only_when_it_has_travellers_of_its_own(vale):
    first, second = shown(vale, (DIESEL,) * 2, ("Kingsminster",), slot_min=60).services
    assert neighbours(first) & neighbours(second)
    assert (first.trains[0].calls[0].station == "Kingsminster") != (second.trains[0].calls[0].station == "Kingsminster")
    assert len(shown(vale, (DIESEL,) * 2, ("Kingsminster",), slot_min=30).services) == 1


def test_the_graph_shows_each_train_unbroken_at_its_stations(vale):
    plan = shown(vale, (DIESEL,) * 2, ("Kingsminster", "Highmoor"), slot_min=45)
    assert len(plan.services) == 2
    for train in (train for service in plan.services for train in service.trains):
        (line,) = train.graph
        assert all((call.station, dict(line)[call.arrival_s]) in plan.axis for call in train.calls)


def test_the_plan_is_worth_more_than_a_greedy_one(vale):
    order = Order((DIESEL,) * 3, ("Ashby Mill", "Thornleigh"), slot_min=30)
    assert vale.plan(order).first.revenue > vale.plan(order, [greedy_search]).plan.revenue


def test_it_never_gives_a_plan_that_earns_less_than_the_greedy_one(demo_content):
    """On the Lakes Line the two are close, and the values rank them wrongly."""
    lakes, order = planner_of(demo_content / "ROUTES/LAKES", demo_content), Order()
    exact, greedy = (lakes.plan(order, [search]) for search in usual_searches())
    plan = shown(lakes)
    assert exact.earnings < greedy.earnings == plan.earnings
    assert plan.by_fares and not plan.proven and "Stopped" not in verdict_of(plan)


def test_a_climb_takes_a_heavy_train_longer_than_the_descent(vale):
    plans = [shown(vale, (train,), ("Highmoor",), slot_min=60) for train in ("footplate_stone", "footplate_unit")]
    lost_s = []
    for plan in plans:
        trains = plan.services[0].trains[:2]
        (up,), (down,) = ([t.calls for t in trains if t.calls[end].station == "Highmoor"] for end in (-1, 0))
        lost_s.append((up[-1].arrival_s - up[-2].departure_s) - (down[1].arrival_s - down[0].departure_s))
    assert lost_s[0] > lost_s[1] + 60


def test_the_homes_that_it_chooses_allow_the_best_plan_of_any_homes(vale):
    everywhere = vale.plan(Order(homes=tuple(vale.stations.names[halt] for halt in vale.halts)))
    chosen = vale.plan(Order())
    assert len(chosen.order.homes) <= len(chosen.services)
    assert vale.plan(chosen.order).first.revenue == chosen.first.revenue == everywhere.first.revenue


def test_a_train_is_kept_off_the_lines_that_it_cannot_climb(real_content, demo_content):
    stjlc = planner_of(real_content / "ROUTES/stjlc", demo_content)
    plan = shown(stjlc, ("Coal 50", "footplate_mixed"), ("Hardwick", "Sheldon"))
    steep = {frozenset(name.split(" - ")) for name in plan.too_steep["Coal 50"]}
    heavy, light = plan.services
    assert list(plan.too_steep) == ["Coal 50"] and frozenset(("Granite Jct", "Hardwick")) in steep
    assert frozenset(("Cambridge Junction", "Johnson")) in steep  # It gets up with a run at it, until it must stop.
    assert not steep & neighbours(heavy) and steep & neighbours(light)


def test_closing_and_opening_a_line_gives_what_a_new_planner_would(vale, demo_content):
    order = ((DIESEL,) * 2, ("Kingsminster", "Wendlemouth"))
    before = shown(vale, *order)
    fresh = new_planner(demo_content / "ROUTES/VALE", demo_content)
    closed = shown(vale, *order, ("heronsgate\N{EN DASH}thornleigh",))
    assert closed == shown(fresh, *order, ("Thornleigh - Heronsgate",))
    assert vale.lines.coarse == type(vale.lines.coarse)(fresh.lines.coarse.stops, fresh.lines.coarse.edges)
    line = frozenset(("Heronsgate", "Thornleigh"))
    assert any(line in neighbours(each) for each in before.services)
    assert not any(line in neighbours(each) for each in closed.services)
    assert closed.earnings < before.earnings
    assert shown(vale, *order) == before


def test_the_demand_depends_on_the_trains_and_not_on_the_plan(vale):
    days = [vale.plan(Order((train,), (home,))) for train in (DIESEL, GOODS) for home in ("Highmoor", "Kingsminster")]
    assert days[0].demand == days[1].demand != days[2].demand == days[3].demand
    assert days[0].demand[0] > 0 == days[2].demand[0]


def test_with_nothing_to_carry_no_train_runs(vale, tmp_path):
    day = vale.plan(Order(("footplate_light",)))
    assert day.services == []
    with pytest.raises(UsageError, match="anything to earn"):
        export(vale, day, day_plan(vale, day), tmp_path)


@pytest.mark.parametrize(
    ("order", "words"),
    [
        (Order(homes=("Kingsminstr",)), 'Did you mean "Kingsminster"'),
        (Order(trains=("rocket",)), 'no train called "rocket"'),
        (Order(closed=("Kingsminster - Highmoor",)), "no line called"),
        (Order(trains=(DIESEL,) * 25), "at most 24"),
        (Order(slot_min=0), "from 10 to 240"),
    ],
)
def test_a_wrong_order_is_refused_with_the_reason(vale, order, words):
    with pytest.raises(UsageError, match=words):
        vale.plan(order)


@pytest.mark.parametrize("route", ["LAKES", "VALE"])
def test_exported_paths_follow_the_plan_and_each_train_forms_the_next(demo_content, route, tmp_path, log):
    check_exported(planner_of(demo_content / "ROUTES" / route, demo_content), Order((DIESEL, GOODS, DIESEL)), tmp_path)
    assert not log.lines()


@pytest.mark.parametrize("route", ["stjlc", "Roztocze", "lalek TD"])
def test_every_real_route_gets_services(real_content, demo_content, route, tmp_path, log):
    check_exported(planner_of(real_content / "ROUTES" / route, demo_content), Order(), tmp_path)
    assert not [line for line in log.lines() if ".pat" in line or ".timetable" in line]


def test_six_trains_on_roztocze_earn_more_than_a_greedy_plan_with_none_stuck(real_content, demo_content):
    planner, order = planner_of(real_content / "ROUTES/Roztocze", demo_content), Order((DIESEL,) * 6)
    best, greedy = (fares_of_day(planner, order, [search], seed=1, slots=2) for search in usual_searches())
    assert best > greedy
