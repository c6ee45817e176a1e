"""The picture of a planned day: the map with each service in its colour, over a time-distance graph."""

from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from common.fonts import font
from common.service_plans import DayPlan, colour_of, is_overlaid, money_text, span_of, verdict_of
from run.chart import BACKGROUND, DIM, FAINT, FINE, TEXT, Chart
from run.outputs import write_picture

_CLOSED = (225, 70, 70)
_GRAPH_PX, _NAMES_PX, _MARGIN_PX, _ROW_PX = 760, 210, 40, 14


def draw_plan(plan: DayPlan, file: Path) -> None:
    picture = _map(plan).picture()
    if plan.services:
        graph = _graph(plan, picture.width)
        whole = Image.new("RGB", (picture.width, picture.height + graph.height))
        whole.paste(picture)
        whole.paste(graph, (0, picture.height))
        picture = whole
    write_picture(file, picture)


def _map(plan: DayPlan) -> Chart:
    order, chart = plan.order, Chart(plan.route, np.concatenate([line.points_m for line in plan.lines]))
    for line in plan.lines:
        chart.line(line.points_m, _CLOSED if line.name in order.closed else FAINT, 2.5)
    for service in plan.services:
        chart.line(service.points_m, colour_of(service), 11 if is_overlaid(plan, service) else 5)
    stations = sorted(plan.stations, key=lambda station: (station.name not in order.homes, -station.demand))
    busiest = max(station.demand for station in stations) or 1
    for station in reversed(stations):
        is_home = station.name in order.homes
        chart.dot(station.position_m, TEXT, 9 if is_home else 3 + 4 * (station.demand / busiest) ** 0.5, "H" * is_home)
    for station in stations:
        chart.label(station.position_m, f" {station.name} ", TEXT if station.name in order.homes else DIM)
    chart.legend(f"{money_text(plan.earnings)} a day, in slots of {order.slot_min} minutes")
    chart.legend(verdict_of(plan), DIM)
    for service in plan.services:
        chart.legend("")
        chart.legend(f"{service.number}. {service.stops[0]} \N{EN DASH} {service.stops[-1]}", colour_of(service), 17)
        chart.legend(f"{money_text(service.earnings)}: {service.consist_name}, {len(service.stops)} calls", DIM)
    chart.legend("")
    for name in order.closed:
        chart.legend(f"Closed: {name}", _CLOSED)
    return chart


def _graph(plan: DayPlan, width_px: int) -> Image.Image:
    image = Image.new("RGB", (width_px * FINE, _GRAPH_PX * FINE), BACKGROUND)
    draw, face, (first_s, last_s) = ImageDraw.Draw(image), font(13 * FINE), span_of(plan)
    left, right = _NAMES_PX * FINE, (width_px - _MARGIN_PX) * FINE
    top, bottom = _MARGIN_PX * FINE, (_GRAPH_PX - _MARGIN_PX) * FINE

    def x(time_s: float) -> float:
        return float(np.interp(time_s, (first_s, last_s), (left, right)))

    def y(at_km: float) -> float:
        return float(np.interp(at_km, (0, plan.axis[-1][1]), (top, bottom)))

    for time_s in range(first_s, last_s, 3600):
        draw.line([(x(time_s), top), (x(time_s), bottom)], FAINT, 1)
        draw.text((x(time_s), top - 8 * FINE), f"{time_s // 3600:02}:00", DIM, face, "ms")
    ends, named = {service.stops[end] for service in plan.services for end in (0, -1)}, list[float]()
    for name, at_km in sorted(plan.axis, key=lambda row: row[0] not in ends):
        draw.line([(left, y(at_km)), (right, y(at_km))], FAINT, 1)
        if all(abs(y(at_km) - other) > _ROW_PX * FINE for other in named):
            named.append(y(at_km))
            draw.text((left - 8 * FINE, y(at_km)), name[:30], TEXT if name in ends else DIM, face, "rm")
    for service in plan.services:
        for piece in (piece for train in service.trains for piece in train.graph):
            draw.line([(x(time_s), y(at_km)) for time_s, at_km in piece], colour_of(service), 2 * FINE, "curve")
    return image.reduce(FINE)
