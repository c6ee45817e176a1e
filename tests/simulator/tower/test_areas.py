"""Areas and their gates, found from the track."""

import pytest

from run.start import StartOptions, resolve_start
from simulator.activity.places import Berth, Places, load_places
from simulator.dispatch.network import Network
from simulator.signals.loading import load_plan
from simulator.tower.district import District
from simulator.tower.views import GateKind
from simulator.track.graph import Place
from simulator.track.layout import load_layout
from tests.simulator.dispatch.lines import Line


def district_of(line, places=None):
    return District(Network(line.layout, line.signals), line.signals, places or Places()).surveyed()


@pytest.mark.parametrize(("signalled", "kind"), [(True, GateKind.SIGNAL), (False, GateKind.MARKER)])
def test_each_station_is_an_area_with_a_gate_at_each_end_of_each_track(signalled, kind):
    line = Line([4000, 3000, 4000], [(600, 2), (1400, 3)], signalled=signalled)
    way = 2 * line.platforms[1]
    district = district_of(line, Places({1: Berth("Upton", True, (Place(way, 500), Place(way, 700)), label="Upton 1")}))
    first, second = district.area(0), district.area(1)
    assert (len(district.sites), second.name, second.roads[0].name, first.roads) == (2, "Upton", "Upton 1", ())
    for area, tracks in ((first, 2), (second, 3)):
        kinds = [gate.kind for gate in area.gates]
        assert (len(area.junctions), kinds.count(GateKind.LINE), kinds.count(kind)) == (
            2 * tracks - 2,
            2,
            2 * tracks + 2,
        )
        assert sorted(len(gate.exits) for gate in area.gates) == [0, 0, *[1] * 2 * tracks, tracks, tracks]


def test_a_long_line_is_surveyed_in_many_slices():
    line = Line([3000] * 41, [(600, 2)] * 40)
    district, slices = District(Network(line.layout, line.signals), line.signals, Places()), 1
    while not district.survey_on():
        slices += 1
    assert (slices > 5, len(district.sites), sum(bool(gate.exits) for gate in district.gates)) == (True, 40, 40 * 6)


def test_a_line_with_no_points_has_no_areas():
    assert district_of(Line([4000], [])).sites == []


@pytest.mark.parametrize(("route", "station"), [("Roztocze", "Zamosc"), ("stjlc", "Hardwick"), ("lalek TD", "A")])
def test_every_junction_of_a_real_route_is_in_one_area_and_can_be_routed_over(real_content, route, station):
    start = resolve_start(StartOptions(str(real_content / "ROUTES" / route)))
    layout, plan = load_layout(start.content, start.route), load_plan(start.content, start.route)
    district = District(Network(layout, plan), plan, load_places(start.content, start.route)).surveyed()
    names = [site.name for site in district.sites]
    assert station in names and len(set(names)) == len(names)
    assert sorted(each for site in district.sites for each in site.junctions) == list(
        range(len(layout.junctions.heading_r))
    )
    routes = [district.track_between(gate.number, exit_) for gate in district.gates for exit_ in gate.exits]
    crossed = {
        junction
        for steps in routes
        for junction, _ in layout.graph.settings(list(dict.fromkeys(step.way for step in steps)))
    }
    assert all(routes) and len(crossed) == len(layout.junctions.heading_r)
