"""`footplate-run airline`: runs airlines for some years, and tells what they did."""

import json
from pathlib import Path
from typing import NamedTuple

import numpy as np

from common.careers import LIVERIES
from common.errors import UsageError
from common.wording import counted
from run import chart
from run.chart import Chart
from run.outputs import check_writable
from run.start import named_route
from run.tables import print_table
from simulator.airline.core.boardroom import Boardroom, found, rivals
from simulator.airline.core.catalogue import AIRCRAFT, SIZES
from simulator.airline.core.market import Market, Railway
from simulator.airline.core.survey import Survey
from simulator.airline.core.trials import made_up_market
from simulator.airline.core.weights import read_weights
from simulator.airline.outlook import holdings
from simulator.airline.region import region_of
from simulator.airline.route_land import land_of, market_of
from simulator.airline.squares import load_squares

_MOST_NEWS = 25


class Request(NamedTuple):
    route: str | None
    region: int | None
    years: int
    seed: int
    airlines: int
    weights: Path | None


def run_airline(request: Request, picture: Path | None, as_json: bool) -> None:
    check_writable(picture)
    companies, (title, survey, market) = rivals(request.airlines, read_weights(request.weights)), _place(request)
    room = Boardroom(survey, market, found(survey.land, companies, request.seed))
    for _ in range(12 * request.years):
        room.run_month()
    title = f"{title}, after {counted(request.years, 'year')}"
    if as_json:
        print(json.dumps(_fields(room), indent=2))
    else:
        _tell(title, room)
    if picture:
        _drawn(title, room).save(picture)


def _place(request: Request) -> tuple[str, Survey, Market]:
    if request.region is not None:
        if request.route is not None:
            raise UsageError("Give either a route or --region, not both.")
        return f"Region {request.region}", *made_up_market(request.region)
    content, route = named_route(request.route)
    region = region_of(content, route)
    land = land_of(region, load_squares(content, route, region))
    return route.name, Survey(land), market_of(region, land, Railway())


def _fields(room: Boardroom) -> dict[str, object]:
    industry, towns = room.industry, room.survey.land.towns
    airports = [
        {"company": owner, "name": each.name, "size": SIZES[each.site.size].name, "position_m": each.site.position_m}
        for owner, company in enumerate(industry.companies)
        for each in company.airports.values()
    ]
    planes = [
        {"company": owner, "aircraft": AIRCRAFT[each.aircraft].name, "orders": [towns[t].name for t in each.orders]}
        for owner, company in enumerate(industry.companies)
        for each in company.planes
    ]
    return {
        "airports": airports,
        "planes": planes,
        "company_value": round(industry.months[-1].value[0]),
        "company_values": [round(value) for value in industry.months[-1].value],
        "actions": [{"month": n.month, "step": n.step, "company": n.company, "text": n.text} for n in industry.news],
    }


def _tell(title: str, room: Boardroom) -> None:
    industry, last = room.industry, room.industry.months[-1]
    news = [
        {"year": each.month // 12 + 1, "news": f"{industry.companies[each.company].name} {each.text}"}
        for each in industry.news[:_MOST_NEWS]
    ]
    print_table(
        f"The first {len(news)} of {len(industry.news)} decisions" if news else "No airline would fly here", news
    )
    rows = [
        {
            "company": company.name + " (failed)" * company.has_failed,
            "airports": len(company.airports),
            "planes": len(company.planes),
            "passengers_a_day": round(carried),
            "value": round(value),
        }
        for company, carried, value in zip(industry.companies, last.by_air, last.value, strict=True)
    ]
    print()
    print_table(f"{title}. The railway carries {last.by_rail:,.0f} a day", rows)


def _drawn(title: str, room: Boardroom) -> Chart:
    towns, industry = room.survey.land.towns, room.industry
    town_m = np.array([town.position_m for town in towns])
    drawing = Chart(title, town_m)
    for company, colour in zip(industry.companies, LIVERIES, strict=False):
        drawing.legend(f"{company.name}: {holdings(company)}, worth {company.value(industry.month):,.0f}", colour)
        for plane in company.planes:
            round_m = [company.airports[town].site.position_m for town in (*plane.orders, plane.orders[0])]
            drawing.line(round_m, colour, 1 + AIRCRAFT[plane.aircraft].seats / 90)
    largest_first = sorted(towns, key=lambda town: -town.population)
    for town in largest_first:
        drawing.dot(town.position_m, chart.DIM, 2 + min(town.population, 4e5) ** 0.5 / 100)
    for company, colour in zip(industry.companies, LIVERIES, strict=False):
        for airport in company.airports.values():
            drawing.dot(airport.site.position_m, colour, 4 + airport.site.size)
    for town in largest_first:
        drawing.label(town.position_m, town.name)
    return drawing
