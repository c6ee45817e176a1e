"""The track monitor: what lies ahead, up a strip of track with the train at its foot, and where to start braking.

`monitor_of` runs on the updater and `draw_monitor` on the render thread. The scale is a square root, so that what is
near has room and what is far still shows.
"""

import math

import numpy as np

from msts.signal_config import Aspect
from simulator.queries import Ahead, Mark, MarkKind
from viewer3d.frame import Monitor, Sign, Tone
from viewer3d.panels.drawing import PADDING, TONES, Canvas
from viewer3d.panels.readouts import distance_text, shortened, speed_text
from viewer3d.ui import theme

REACH_M = 5000.0

_HEIGHT, _SHORT_HEIGHT, _ENDS = 300.0, 200.0, 48.0
_LABEL_ROW = 21.0
_MOST_SIGNS = 8
_BRAKE_SOON_S = 10.0
_TITLES = {
    MarkKind.SIGNAL: "Signal",
    MarkKind.STOP: "Wait here",
    MarkKind.AUTHORITY: "Route set to here",
    MarkKind.REVERSAL: "Reverse",
    MarkKind.END: "End of the path",
    MarkKind.TRAIN: "Train",
    MarkKind.BUFFERS: "Buffer stop",
}
_NO_FURTHER = (MarkKind.AUTHORITY, MarkKind.TRAIN, MarkKind.BUFFERS)
_LONGEST_LABEL = 19


def monitor_of(ahead: Ahead, speed_mps: float, limit_mps: float, *, metric: bool, short: bool = False) -> Monitor:
    """A short one keeps clear of a cab's desk."""
    marks, height = _news(ahead.marks, limit_mps), _SHORT_HEIGHT if short else _HEIGHT
    row = _LABEL_ROW / (height - _ENDS)
    labelled = _worth_a_label(marks, min(_MOST_SIGNS, int(1 / row)))
    places = _spread([_height(mark.distance_m) for mark in labelled], row)
    lamps = [mark for mark in marks if mark.kind == MarkKind.SIGNAL and mark not in labelled][:_MOST_SIGNS]
    signs = (
        *(_sign(mark, place, metric) for mark, place in zip(labelled, places, strict=True)),
        *(_sign(mark, 0.0, metric)._replace(distance="", label="", speed="") for mark in lamps),
    )
    clear_m = min((mark.distance_m for mark in ahead.marks if _bars_the_way(mark)), default=REACH_M)
    if ahead.brake_m >= REACH_M or abs(speed_mps) < 1:
        return Monitor(height, signs, _height(clear_m))
    if ahead.brake_m <= 0:
        return Monitor(height, signs, _height(clear_m), 0.0, "Brake now", Tone.DANGER)
    tone = Tone.CAUTION if ahead.brake_m < _BRAKE_SOON_S * abs(speed_mps) else Tone.DIM
    return Monitor(
        height,
        signs,
        _height(clear_m),
        _height(ahead.brake_m),
        f"Brake in {distance_text(ahead.brake_m, metric)}",
        tone,
    )


def _height(distance_m: float) -> float:
    return math.sqrt(min(max(distance_m / REACH_M, 0.0), 1.0))


def _bars_the_way(mark: Mark) -> bool:
    return mark.kind in _NO_FURTHER or (mark.kind == MarkKind.SIGNAL and not mark.speed_mps)


def _news(marks: tuple[Mark, ...], limit_mps: float) -> list[Mark]:
    """Without limits that change nothing or that a signal shows, nor the signals beyond one at danger."""
    signalled = {(round(mark.distance_m), mark.speed_mps) for mark in marks if mark.kind == MarkKind.SIGNAL}
    news, is_barred = [], False
    for mark in marks:
        if mark.kind == MarkKind.LIMIT:
            is_news = mark.speed_mps != limit_mps and (round(mark.distance_m), mark.speed_mps) not in signalled
            limit_mps = mark.speed_mps
        elif mark.kind == MarkKind.AUTHORITY:
            is_news = not any(
                each.kind == MarkKind.SIGNAL and _bars_the_way(each) and each.distance_m <= mark.distance_m + 1
                for each in marks
            )
        else:
            is_news = not (is_barred and mark.kind == MarkKind.SIGNAL)
            is_barred |= mark.kind == MarkKind.SIGNAL and _bars_the_way(mark)
        news += [mark] * is_news
    return news


def _worth_a_label(marks: list[Mark], most: int) -> list[Mark]:
    """Of the clear signals, only the next. When there are too many, those to stop at come first, then the nearest."""
    first_signal = next((mark for mark in marks if mark.kind == MarkKind.SIGNAL), None)
    telling = [
        mark for mark in marks if mark is first_signal or mark.speed_mps < math.inf or mark.aspect < Aspect.CLEAR_1
    ]
    urgent = sorted(telling, key=lambda mark: mark.speed_mps > 0)[:most]
    return sorted(urgent, key=lambda mark: mark.distance_m)


def _spread(heights: list[float], row: float) -> list[float]:
    """Each near its own height, but a row from the next: midway between pushing them all up and all down."""
    packed = np.array(heights) - row * np.arange(len(heights))
    middle = (np.maximum.accumulate(packed) + np.minimum.accumulate(packed[::-1])[::-1]) / 2
    return list(np.clip(middle, 0.0, 1 - row * (len(heights) - 1)) + row * np.arange(len(heights)))


def _sign(mark: Mark, label_at: float, metric: bool) -> Sign:
    at = _height(mark.distance_m)
    speed = speed_text(mark.speed_mps, metric) if 0 < mark.speed_mps < math.inf else ""
    distance = distance_text(max(mark.distance_m, 0.0), metric)
    if mark.kind == MarkKind.LIMIT:
        return Sign(at, label_at, distance, "", Tone.PLAIN, speed)
    if mark.kind == MarkKind.SIGNAL:
        tone = Tone.DANGER if _bars_the_way(mark) else Tone.GOOD if mark.aspect >= Aspect.CLEAR_1 else Tone.CAUTION
        words = {Tone.DANGER: "Stop", Tone.CAUTION: "Caution", Tone.GOOD: "Clear"}[tone]
        return Sign(at, label_at, distance, words, tone, speed, is_lamp=True)
    label = (mark.text if mark.kind in (MarkKind.STOP, MarkKind.TRAIN) else "") or _TITLES[mark.kind]
    tone = Tone.DANGER if _bars_the_way(mark) else Tone.ACCENT
    return Sign(at, label_at, distance, shortened(label, _LONGEST_LABEL), tone)


def draw_monitor(canvas: Canvas, monitor: Monitor, left: float, top: float, width: float) -> None:
    foot, length, track = top + monitor.height - 34, monitor.height - _ENDS, left + PADDING + 62
    canvas.box(track - 2, foot - length, 4, length, theme.HOVERED)
    canvas.box(track - 2, foot - length * monitor.clear_to, 4, length * monitor.clear_to, theme.GOOD, 0.55)
    canvas.box(track - 5, foot + 1, 10, 22, theme.TEXT, rounding=3)
    if monitor.brake_at is not None:
        colour = theme.DANGER if monitor.brake_tone == Tone.DANGER else theme.CAUTION
        canvas.box(track - 12, foot - length * monitor.brake_at - 1, 24, 2, colour)
        canvas.text(track + 18, foot + 11, monitor.brake, TONES[monitor.brake_tone], 15, bold=True)
    for sign in sorted(monitor.signs, key=lambda sign: (sign.is_lamp, -sign.at)):
        y, label_y, x, colour = foot - length * sign.at, foot - length * sign.label_at, track + 18, TONES[sign.tone]
        if sign.distance:
            canvas.text(track - 15, label_y - 7, sign.distance, theme.DIM, 14, align=1)
        if sign.is_lamp:
            canvas.disc(track, y, 7.5, theme.BACKGROUND)
            canvas.disc(track, y, 5.5, colour)
        else:
            canvas.box(track - 7, y - 1.5, 14, 3, colour)
        if sign.label:
            canvas.text(x, label_y - 8, sign.label, colour, 15)
        if sign.speed:
            canvas.speed_board(left + width - PADDING - 36 if sign.label else x, label_y, sign.speed)
