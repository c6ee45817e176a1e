"""`footplate-run plan ROUTE`: plans a day of services, and prints, draws and exports it.

With `follow`, it stays for the menu, and answers each line of JSON on its input, an `Order`, with a line of its own.
"""

import json
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import msgspec

from common.clock import hour_and_minute
from common.errors import FatalError
from common.service_plans import DayPlan, Order, Refusal, money_text, span_of, verdict_of
from common.wording import counted, journey_text, labelled, printable
from msts.content import Content
from msts.route import load_route
from run.outputs import check_writable, explaining
from simulator.planner.route.export import check_folder, export
from simulator.planner.route.planner import RoutePlanner
from simulator.planner.route.searches import usual_searches
from simulator.planner.route.showing import day_plan


def plan_route(
    content: Content, order: Order, *, seconds: float | None, picture: Path | None, as_json: bool, follow: bool
) -> None:
    if order.export:
        check_folder(Path(order.export), content)
    check_writable(picture)
    started_s = time.process_time()
    planner = RoutePlanner(content, load_route(content.route))
    if follow:
        return _follow(planner)
    plan = _planned(planner, order, started_s, seconds)
    if picture:
        from run.planning.route_picture import draw_plan

        draw_plan(plan, picture)
    if as_json:
        return _print_json(plan)
    return print(*map(printable, _lines(plan, content, metric=planner.supplies.route.metric)), sep="\n")


def _planned(planner: RoutePlanner, order: Order, started_s: float, seconds: float | None = None) -> DayPlan:
    day = planner.plan(order, usual_searches(seconds))
    plan = msgspec.structs.replace(day_plan(planner, day), planning_cpu_s=time.process_time() - started_s)
    if order.export:
        with explaining(Path(order.export)):
            plan = msgspec.structs.replace(plan, timetable=str(export(planner, day, plan, Path(order.export))))
    return plan


def _follow(planner: RoutePlanner) -> None:
    for line in sys.stdin.buffer:
        try:
            _print_json(_planned(planner, msgspec.convert(json.loads(line), Order), time.process_time()))
        except (FatalError, ValueError) as error:
            _print_json(Refusal(str(error)))


def _print_json(record: DayPlan | Refusal) -> None:
    print(json.dumps(msgspec.to_builtins(record), separators=(",", ":")), flush=True)


def _lines(plan: DayPlan, content: Content, *, metric: bool) -> Iterator[str]:
    order = plan.order
    yield f"{plan.route}: {counted(len(plan.services), 'service')}"
    for service in plan.services:
        first, *between, last = service.stops
        by = f", by {', '.join(between)}" if between else ""
        yield ""
        yield f"{service.number:<3}{first} - {last}: {money_text(service.earnings)}"
        yield f"   {service.consist}, {journey_text(service.length_m, metric)}{by}"
    trains = [train for service in plan.services for train in service.trains]
    span = ", " + " to ".join(hour_and_minute(time_s) for time_s in span_of(plan)) if trains else ""
    idle = len(order.trains) - len(plan.services)
    lines = {
        "Homes": ", ".join(order.homes),
        "Closed": ", ".join(order.closed),
        "Too steep": "; ".join(f"for {consist}, {', '.join(lines)}" for consist, lines in plan.too_steep.items()),
        "Day": f"{counted(len(trains), 'working')} in slots of {order.slot_min} minutes{span}",
        "Idle": f"{counted(idle, 'train')} with no free track from a home, or nothing to carry" * bool(idle),
        "Earnings": money_text(plan.earnings),
        "Search": verdict_of(plan),
        "Timetable": plan.timetable,
        "To drive it": plan.timetable and f'footplate-run drive "{content.route}" --timetable "{plan.timetable}"',
    }
    yield ""
    yield from labelled(lines)
