"""The airline on Roztocze: its land, siting, twenty years, a career's months, and what its planes add to a frame."""

import tempfile
from pathlib import Path

from benchmarks.game import NO_DRAWING, drive
from benchmarks.timing import median_cpu_s
from benchmarks.unit import Result
from common.careers import career_file, read_career
from common.coordinates import TILE_M, tile_of
from run.start import named_route
from simulator.airline.career import Career, after_drive, begin_career
from simulator.airline.core.boardroom import Boardroom, found, rivals
from simulator.airline.core.market import Railway
from simulator.airline.core.survey import Survey
from simulator.airline.core.weights import read_weights
from simulator.airline.region import region_of
from simulator.airline.route_land import land_of, market_of
from simulator.airline.squares import load_squares


def measure(content: Path, unit_s: float) -> list[Result]:
    folder = str(content / "ROUTES" / "Roztocze")
    files, route = named_route(folder)
    region = region_of(files, route)
    land = land_of(region, load_squares(files, route, region))

    def room() -> Boardroom:
        return Boardroom(Survey(land), market_of(region, land, Railway()), found(land, rivals(1, read_weights())))

    def twenty_years() -> None:
        running = room()
        for _ in range(240):
            running.run_month()

    career = begin_career("Timed", "", folder, files, route, 2, 0)
    works = twenty_years, lambda: room().verdicts(0), lambda: after_drive(career, files, route, None, {})
    years_u, siting_u, months_u = (median_cpu_s(work, 3) / unit_s for work in works)
    return [
        Result("Siting in every town, from the bare grid", siting_u, "U", 2),
        Result("Twenty years", years_u, "U", 45),
        Result("The months after a drive", months_u, "U"),
        Result("Added to the updater's frame at an airport", _added_ms(folder), "ms"),
    ]


def _added_ms(route: str) -> float:
    """While a plane takes off, with no drawing."""
    with tempfile.TemporaryDirectory() as home:
        drive(home, route, "--career=Timed", env=NO_DRAWING)
        airways = read_career(Path(home, "Careers", career_file("Timed").name), Career).airways
        hop = next(hop for rota in airways.rotas for hop in rota.hops if not airways.fields[hop.start].is_far)
        field, (hours, minutes) = airways.fields[hop.start], divmod(int(hop.departure_s // 60) + 4, 60)
        tile = tile_of(*field.position_m)
        x_m, z_m = (at_m - TILE_M * index for at_m, index in zip(field.position_m, tile, strict=True))
        view = f"--camera={tile[0]},{tile[1]},{x_m},{field.height_m + 30},{z_m},0,-5", f"--time={hours}:{minutes:02}"
        alone, among_planes = (
            drive(home, route, *view, "--seconds=6", *more, env=NO_DRAWING)["frames"]["updater_cpu_ms"]["median"]
            for more in ((), ("--career=Timed",))
        )
    return among_planes - alone
