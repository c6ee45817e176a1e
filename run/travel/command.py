"""The options of `footplate-run journeys`. What it does is in `journeys`, which is slow to import."""

from datetime import datetime
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from run.ending import reporting
from run.options import AsJson


def journeys(
    source: Annotated[str, Argument(metavar="FEED|ROUTE", help="A GTFS feed, zipped or not, or a route.")],
    date: Annotated[
        datetime | None, Option(formats=["%Y-%m-%d", "%Y%m%d"], help="The feed's day. With none, its busiest.")
    ] = None,
    origin: Annotated[str | None, Option("--from", metavar="NAME", help="List the best journeys from here...")] = None,
    destination: Annotated[str | None, Option("--to", metavar="NAME", help="...to here.")] = None,
    time: Annotated[str, Option(metavar="HH:MM", help="Show each journey's first trains after this.")] = "08:00",
    initial: Annotated[int | None, Option(metavar="N", help="The cost of boarding; 8.")] = None,
    stops: Annotated[int | None, Option(metavar="N", help="The cost of a stop; 1.")] = None,
    transfer: Annotated[int | None, Option(metavar="N", help="The cost of a change; 9.")] = None,
    changes: Annotated[
        list[str] | None, Option("--set", metavar="NAME=VALUE", help="Any other setting, such as measure=time.")
    ] = None,
    day: Annotated[bool, Option("--day", help="Simulate the day, and list each train's load.")] = False,
    travellers: Annotated[
        int | None, Option(metavar="N", min=1, max=20_000_000, help="How many in a feed's day would like to travel.")
    ] = None,
    seats: Annotated[int | None, Option(metavar="N", min=1, max=100_000, help="On each train of a feed; 650.")] = None,
    seed: Annotated[int, Option(metavar="N", help="Varies who travels.")] = 0,
    csv: Annotated[Path | None, Option(metavar="F.csv", help="Write the whole table.")] = None,
    picture: Annotated[Path | None, Option(metavar="F.png", help="Draw the network.")] = None,
    as_json: AsJson = False,
) -> None:
    """Plan passengers' journeys on a timetable, or simulate a day of them."""
    with reporting(message_box=False):
        from run.travel.journeys import Request, run_journeys

        costs = {"initial": initial, "stops": stops, "transfer": transfer}
        named = [f"{name}={value}" for name, value in costs.items() if value is not None]
        ends = origin, destination
        request = Request(
            source, date and date.date(), ends, time, (*named, *(changes or ())), day, travellers, seats, seed
        )
        run_journeys(request, csv, picture, as_json)
