"""Puts the airlines' state into the words and points that the map and the company page show."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from common.careers import AirRoute, Carrier, Outlook, Rating, Spot, Story
from common.wording import counted
from simulator.airline.airways import Airways
from simulator.airline.core import siting
from simulator.airline.core.boardroom import Boardroom
from simulator.airline.core.catalogue import AIRCRAFT, SIZES
from simulator.airline.core.land import Box
from simulator.airline.core.records import Company
from simulator.airline.core.siting import WORDS, Reason, Verdict

_MOST_NEWS, _MOST_MONTHS, _MOST_TOWNS_RATED = 200, 1200, 12
_SAMPLE_SQUARES = 4
"""One site is shown for each block of this many squares each way: its best."""


def outlook_of(room: Boardroom, airways: Airways) -> Outlook:
    industry, towns = room.industry, room.survey.land.towns
    months, companies = industry.months[-_MOST_MONTHS:], industry.companies
    judge = next((owner for owner, company in enumerate(companies) if not company.has_failed), 0)
    airlines = [
        Carrier(
            company.name,
            holdings(company),
            [round(month.by_air[owner]) for month in months],
            [round(month.value[owner], -3) for month in months],
        )
        for owner, company in enumerate(companies)
    ]
    by_rail, by_road = ([round(getattr(month, way)) for month in months] for way in ("by_rail", "by_road"))
    spots = [
        Spot(town.name, town.position_m, f"{town.population:,.0f} people. {_said(companies[judge].name, verdict)}")
        for town, verdict in zip(towns, room.verdicts(judge), strict=True)
    ]
    largest_first = sorted(range(len(towns)), key=lambda town: -towns[town].population)
    on_the_map = [town for town in largest_first if towns[town].built]
    return Outlook(
        industry.month,
        airlines,
        [Carrier("Railway", "", by_rail), Carrier("Road", "", by_road)],
        [
            Story(each.month, each.company, f"{companies[each.company].name} {each.text}.")
            for each in industry.news[::-1][:_MOST_NEWS]
        ],
        [spots[town] for town in on_the_map],
        [spots[town] for town in largest_first if not towns[town].built],
        sorted(_airports(room), key=lambda spot: spot.name not in {towns[town].name for town in on_the_map}),
        list(_routes(airways)),
        list(_ratings(room, judge, on_the_map[:_MOST_TOWNS_RATED])),
    )


def holdings(company: Company) -> str:
    has = f"{counted(len(company.airports), 'airport')}, {counted(len(company.planes), 'plane')}"
    return "Wound up" if company.has_failed else has


def _said(airline: str, verdict: Verdict) -> str:
    return f"For {airline}: {WORDS[verdict.reason]}" + (
        f", rated {verdict.site.weighting:,.0f}" if verdict.site else ""
    )


def _airports(room: Boardroom) -> Iterator[Spot]:
    for owner, company in enumerate(room.industry.companies):
        for town, airport in company.airports.items():
            site, planes = airport.site, counted(company.planes_at(town), "plane")
            remark = f"{company.name}'s {SIZES[site.size].name}, rated {site.weighting:,.0f}, with {planes}"
            yield Spot(airport.name, site.position_m, remark, owner)


def _routes(airways: Airways) -> Iterator[AirRoute]:
    flights, seats = Counter[tuple[int, ...]](), Counter[tuple[int, ...]]()
    for rota in airways.rotas:
        for ends in (tuple(sorted((hop.start, hop.end))) for hop in rota.hops):
            flights[ends] += 1
            seats[ends] += AIRCRAFT[rota.aircraft].seats
    for ends, count in flights.items():
        start, end = (airways.fields[each] for each in ends)
        daily = f"{counted(count, 'flight')} and {seats[ends]:,} seats a day"
        remark = f"{airways.airlines[start.owner]}, between {start.name} and {end.name}: {daily}"
        yield AirRoute(start.owner, start.position_m, end.position_m, remark)


def _ratings(room: Boardroom, owner: int, towns: list[int]) -> Iterator[Rating]:
    land, weights, seen = room.survey.land, room.industry.companies[owner].weights, set[int]()
    for town in towns:
        near = siting.stations_near(land.towns[town], siting.standing(room.industry))
        rated = siting.rate(room.survey, town, siting.size_for(land.towns[town], weights), owner, weights, near)
        box, is_low = rated.sites.box, (rated.reasons == Reason.FIT) & (rated.weighting < weights.least_weighting)
        row, column = (box.row + box.rows // 2) // _SAMPLE_SQUARES, (box.column + box.columns // 2) // _SAMPLE_SQUARES
        order = np.argsort(-rated.weighting, kind="stable")
        blocks, firsts = np.unique((row * land.height_m.shape[1] + column)[order], return_index=True)
        for block, site in zip(blocks.tolist(), order[firsts].tolist(), strict=True):
            if block not in seen and rated.weighting[site] > weights.least_weighting / 4:
                seen.add(block)
                reason = Reason.LOW_WEIGHTING if is_low[site] else Reason(rated.reasons[site])
                east_m, north_m = land.centre_m(Box(*(field[site] for field in box))).tolist()
                yield Rating((east_m, north_m), WORDS[reason] * bool(reason), round(rated.weighting[site]))
