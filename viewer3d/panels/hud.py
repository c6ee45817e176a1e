"""Draws a frame's `Hud` record, on the render thread: the driver's panel, the line ahead, messages and cards."""

import itertools

import numpy as np

from viewer3d.flat.surround import draw_flat
from viewer3d.frame import Card, Driving, Graph, Hud, Label, Line, Monitor, NextStop, Row
from viewer3d.panels import key_lists, monitor
from viewer3d.panels.drawing import BODY_PT, LINE, MARGIN, PADDING, SIGN_RED, SIGN_WHITE, TONES, Canvas
from viewer3d.ui import theme
from viewer3d.windows.painting import draw_window

_CAB_WIDTH, _GAUGE_LINE = 262.0, 17.0
_LOAD_LINE = 19.0
_LINE_WIDTH = 236.0
_GRAPH_SIZE = (420.0, 132.0)
_STRIP_HEIGHT, _STRIP_CELL = 40.0, 104.0
_SERIES_COLOURS = (theme.ACCENT, theme.GOOD)
_CARD_WIDTH, _CARD_PADDING = 700.0, 26.0


def draw_hud(canvas: Canvas, hud: Hud) -> None:
    if hud.help:
        key_lists.draw_help(canvas, hud.help)
        return
    if hud.flat and not hud.card:
        if hud.driving:
            _strip(canvas, hud.driving)
        draw_flat(canvas, hud.flat)
        return
    top, left_top, line_bottom = MARGIN, MARGIN, 0.0
    above = _STRIP_HEIGHT * bool(hud.driving and hud.driving.strip)
    if hud.driving and hud.window and not hud.card:
        _strip(canvas, hud.driving)
    if hud.driving and (hud.card or not hud.window):
        (_strip if hud.driving.strip else _cab)(canvas, hud.driving)
        line_bottom = _line_ahead(canvas, hud.driving, hud.monitor)
        if not hud.show_threads:
            floor = canvas.height - (above or MARGIN + _cab_height(hud.driving)) - 8
            left_top = _load(canvas, hud.load, _next_stop(canvas, hud.next_stop, floor), floor)
        if hud.driving.advice:
            top += key_lists.draw_advice(canvas, top, hud.driving.advice, hud.driving.advice_keys) + 8
    _graphs(canvas, hud.graphs, line_bottom, above)
    for message in hud.messages:
        top += canvas.banner(top, message) + 6
    if hud.prompt and hud.at_desk:
        key_lists.draw_prompt(canvas, hud.prompt, top=left_top)
    elif hud.prompt and not (hud.graphs or hud.window):
        key_lists.draw_prompt(canvas, hud.prompt, above=above)
    if hud.label:
        _label(canvas, hud.label)
    if hud.card:
        _card(canvas, hud.card)
    elif hud.window:
        draw_window(canvas, hud.window)
    elif hud.paused:
        below = canvas.height * 0.36 + canvas.banner(canvas.height * 0.36, "Paused", size_pt=30)
        canvas.banner(
            below + 8, "        ".join(f"{row.text}  {row.label.lower()}" for row in hud.paused_keys), theme.DIM
        )


def _cab_height(driving: Driving) -> float:
    return 2 * PADDING + 62 + len(driving.handles) * (LINE + 7) + len(driving.gauges) * _GAUGE_LINE


def _cab(canvas: Canvas, driving: Driving) -> None:
    height = _cab_height(driving)
    x, y, right = MARGIN + PADDING, canvas.height - MARGIN - height, MARGIN + _CAB_WIDTH - PADDING
    canvas.panel(MARGIN, y, _CAB_WIDTH, height)
    y += PADDING
    canvas.text(x + 104, y, driving.speed, theme.DANGER if driving.speeding else theme.TEXT, 46, align=1, bold=True)
    canvas.text(x + 110, y + 7, driving.speed_unit, theme.DIM)
    canvas.disc(right - 25, y + 24, 25, SIGN_RED)
    canvas.disc(right - 25, y + 24, 19.5, SIGN_WHITE)
    canvas.text(right - 25, y + 14, driving.limit, theme.BACKGROUND, 20, align=0.5, bold=True)
    y += 60
    for row in driving.handles:
        _row(canvas, row, x, right, y)
        canvas.box(x, y + LINE - 2, right - x, 3, theme.HOVERED)
        canvas.box(x, y + LINE - 2, (right - x) * min(row.fill or 0, 1), 3, theme.ACCENT)
        y += LINE + 7
    for index, row in enumerate(driving.gauges):
        _row(canvas, row, x, right, y + 4 + index * _GAUGE_LINE, theme.SMALL_PT)


def _strip(canvas: Canvas, driving: Driving) -> None:
    rows = driving.strip[: int((canvas.width - 200) // _STRIP_CELL)]
    width, y = 186 + len(rows) * _STRIP_CELL, canvas.height - _STRIP_HEIGHT
    x = (canvas.width - width) / 2
    canvas.panel(x, y, width, _STRIP_HEIGHT + 12, 0.9)
    canvas.text(x + 82, y + 6, driving.speed, theme.DANGER if driving.speeding else theme.TEXT, 28, align=1, bold=True)
    canvas.text(x + 87, y + 6, driving.speed_unit, theme.DIM, 13)
    canvas.disc(x + 148, y + 20, 16, SIGN_RED)
    canvas.disc(x + 148, y + 20, 12.5, SIGN_WHITE)
    canvas.text(x + 148, y + 13, driving.limit, theme.BACKGROUND, 14, align=0.5, bold=True)
    for index, row in enumerate(rows):
        left = x + 182 + index * _STRIP_CELL
        canvas.text(left, y + 4, row.label, theme.DIM, 13)
        canvas.fitted(left, y + 18, row.text, _STRIP_CELL - 10, theme.TEXT, BODY_PT)
        if row.fill:
            canvas.box(left, y + 37, (_STRIP_CELL - 12) * min(row.fill, 1), 2, theme.ACCENT)


def _label(canvas: Canvas, label: Label) -> None:
    """Above the pointer, so that the hand does not cover it, and always inside the window."""
    width, height = canvas.measure(label.text, 15)
    x = min(max(label.at[0] * canvas.width - width / 2, 12), canvas.width - width - 12)
    y = max(label.at[1] * canvas.height - height - 22, 8)
    canvas.panel(x - 9, y - 6, width + 18, height + 12, 0.92)
    canvas.text(x, y, label.text, size_pt=15)


def _line_ahead(canvas: Canvas, driving: Driving, ahead: Monitor | None) -> float:
    """Returns where it ends."""
    left = canvas.width - MARGIN - _LINE_WIDTH
    x, y, right = left + PADDING, MARGIN + PADDING - 3, canvas.width - MARGIN - PADDING
    top = MARGIN + (ahead.height if ahead else 0)
    bottom = top + 2 * PADDING + 26 + len(driving.line) * _GAUGE_LINE
    canvas.panel(left, MARGIN, _LINE_WIDTH, bottom - MARGIN)
    if ahead:
        monitor.draw_monitor(canvas, ahead, left, y + 30, _LINE_WIDTH)
    canvas.text(x, y, driving.clock, size_pt=24, bold=True)
    badges = "  ".join(driving.badges)
    canvas.fitted(max(right - canvas.measure(badges, 15)[0], x + 96), y + 6, badges, right - x - 95, theme.ACCENT, 15)
    for index, row in enumerate(driving.line):
        _row(canvas, row, x, right, top + PADDING + 30 + index * _GAUGE_LINE, theme.SMALL_PT)
    return bottom


def _next_stop(canvas: Canvas, stop: NextStop | None, floor: float) -> float:
    """If it fits above `floor`. Returns where the next panel may start."""
    height = 2 * PADDING + 40 + 19 * bool(stop and stop.booked)
    if not stop or MARGIN + height > floor:
        return MARGIN
    x, y, width = MARGIN + PADDING, MARGIN + PADDING - 3, _CAB_WIDTH - 2 * PADDING
    canvas.panel(MARGIN, MARGIN, _CAB_WIDTH, height)
    canvas.fitted(x, y, stop.station, width, theme.TEXT, 20, bold=True)
    canvas.text(x, y + 26, stop.status, TONES[stop.tone])
    canvas.text(x, y + 47, stop.booked, theme.DIM, 14)
    return MARGIN + height + 8


def _load(canvas: Canvas, lines: tuple[Line, ...], top: float, floor: float) -> float:
    """As many lines as fit above `floor`. Returns where the next panel may start."""
    heights = [_LOAD_LINE + 8 * (line.fill is not None) for line in lines]
    while heights and top + sum(heights) + 17 > floor:
        heights.pop()
    if not heights:
        return top
    x, y, width = MARGIN + PADDING, top + 10, _CAB_WIDTH - 2 * PADDING
    canvas.panel(MARGIN, top, _CAB_WIDTH, sum(heights) + 17)
    for line, height in zip(lines, heights, strict=False):
        left, right = (*line.cells, "")[:2]
        canvas.text(x + width, y, right, TONES[line.tone] if line.fill is None else theme.DIM, 15, align=1)
        canvas.fitted(x, y, left, width - canvas.measure(right, 15)[0] - 8, TONES[line.tone], 15)
        if line.fill is not None:
            canvas.box(x, y + 19, width, 3, theme.HOVERED)
            canvas.box(x, y + 19, width * min(line.fill, 1), 3, theme.ACCENT)
        y += height
    return top + sum(heights) + 17 + 8


def _card(canvas: Canvas, card: Card) -> None:
    full_width, inset = min(_CARD_WIDTH, canvas.width - 2 * MARGIN), _CARD_PADDING
    height = 2 * inset + 96 + (len(card.lines) + bool(card.heading)) * LINE
    left, top = (canvas.width - full_width) / 2, (canvas.height - height) / 2
    x, y, width = left + inset, top + inset + 62, full_width - 2 * inset
    canvas.panel(left, top, full_width, height, 0.96)
    canvas.text(x, top + inset - 4, card.kind.upper(), TONES[card.tone], 14, bold=True)
    canvas.fitted(x, top + inset + 14, card.title, width, theme.TEXT, 26, bold=True)
    canvas.box(x, y - 12, width, 1, theme.HOVERED)
    for start, label in zip(card.columns, card.heading, strict=False):
        canvas.text(x + start * width, y, label, theme.DIM, 14)
    y += LINE * bool(card.heading)
    if card.in_view:
        (start, end), length = card.in_view, len(card.lines) * LINE
        canvas.box(x + width + 10, y + start * length, 4, max((end - start) * length, 6), theme.DIM, rounding=2)
    for line in card.lines:
        if line.is_chosen:
            canvas.box(x - 8, y - 3, width + 14, LINE, theme.LIT, rounding=4)
        edges = [x + start * width for start in (*card.columns[: len(line.cells)], 1.01)]
        for cell, (start, end) in zip(line.cells, itertools.pairwise(edges), strict=True):
            canvas.fitted(start, y, cell, end - start - 6, TONES[line.tone], BODY_PT)
        if line.fill is not None:
            colour = theme.GOOD if line.fill >= 0.8 else theme.CAUTION if line.fill >= 0.5 else theme.DANGER
            canvas.box(edges[1] - 92, y + 5, 80, 6, theme.HOVERED, rounding=3)
            canvas.box(edges[1] - 92, y + 5, 80 * line.fill, 6, colour, rounding=3)
        y += LINE
    canvas.key_hints(x + width, y + 18, card.keys)


def _row(canvas: Canvas, row: Row, left: float, right: float, y: float, size_pt: float = BODY_PT) -> None:
    canvas.text(left, y, row.label, theme.DIM, size_pt)
    canvas.text(right, y, row.text, theme.TEXT, size_pt, align=1)


def _graphs(canvas: Canvas, graphs: tuple[Graph, ...], line_bottom: float, above: float) -> None:
    """Under the line ahead, or beside it where there is no room."""
    width, height = _GRAPH_SIZE
    top = canvas.height - above - 8 - len(graphs) * (height + 8)
    left = canvas.width - MARGIN - width - (_LINE_WIDTH + 8) * (top < line_bottom)
    for index, graph in enumerate(graphs):
        _graph(canvas, graph, left, top + index * (height + 8))


def _graph(canvas: Canvas, graph: Graph, x: float, y: float) -> None:
    width, height = _GRAPH_SIZE
    canvas.panel(x, y, width, height)
    left, right, top, bottom = x + PADDING + 42, x + width - PADDING, y + 40, y + height - 30
    canvas.text(x + PADDING, y + 9, f"{graph.title}, {graph.unit}", bold=True)
    values = np.concatenate([[0.0], *(series for _, series in graph.series)])
    step = 10 ** np.floor(np.log10(max(float(np.ptp(values)), 2.0) / 2))
    low, high = np.floor(values.min() / step + 0.01) * step, max(np.ceil(values.max() / step - 0.01), 1) * step
    for mark in {low, high, 0.0}:
        level = float(np.interp(mark, (low, high), (bottom, top)))
        canvas.box(left, level, right - left, 1, theme.HOVERED)
        if mark in (low, high) or top + 12 < level < bottom - 12:
            canvas.text(left - 6, level - 7, f"{mark:z,.0f}", theme.DIM, 13, align=1)
    canvas.text(left, bottom + 8, "Front", theme.DIM, 13)
    canvas.text(right, bottom + 8, "Rear", theme.DIM, 13, align=1)
    for index, ((name, series), colour) in enumerate(zip(graph.series, _SERIES_COLOURS, strict=False)):
        canvas.text(
            left + (right - left) * (index + 1) / (len(graph.series) + 1), bottom + 8, name, colour, 13, align=0.5
        )
        levels = np.interp(np.repeat(series, 2) if len(series) == 1 else series, (low, high), (bottom, top))
        canvas.curve(list(zip(np.linspace(left, right, len(levels)).tolist(), levels.tolist(), strict=True)), colour)
