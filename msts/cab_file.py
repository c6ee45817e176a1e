"""Reads a `.cvf` into the records of `msts.cab`, and writes the demo's.

    Tr_CabViewFile ( { CabViewFile ( picture ) Position ( x y z ) Direction ( pitch yaw roll ) }
                     CabViewControls ( count { Dial | Gauge | Lever | Digital | ... ( Type ( WHAT HOW ) keys ) } ) )

Counts are often wrong, so they are ignored. A control that cannot be understood is left out, with a warning.
"""

import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from msts.block_writer import Written, block, write_blocks
from msts.blocks import Block, read_root
from msts.cab import (
    Action,
    Box,
    Cab,
    CabControl,
    CabView,
    Colour,
    Colours,
    Dial,
    Digital,
    Firebox,
    Frames,
    Gauge,
    Triple,
)

MOST_VIEWS, MOST_CONTROLS, MOST_FRAMES = 16, 1000, 1024
_GREATEST = 1e9
"""Keeps absurd figures from overflowing as they are drawn."""
_CLOCK_HANDS = {"Hours": ("ORTS_HOURDIAL", 12), "Minutes": ("ORTS_MINUTEDIAL", 60), "Seconds": ("ORTS_SECONDDIAL", 60)}
_ACTIONS = {action.lower(): action for action in Action}
_SECOND_WORDS = {
    Action.LEVER: "LEVER",
    Action.TWO_STATE: "TWO_STATE",
    Action.TRI_STATE: "TRI_STATE",
    Action.MULTI_STATE: "MULTI_STATE",
    Action.COMBINED: "COMBINED_CONTROL",
    Action.DISPLAY: "MULTI_STATE_DISPLAY",
    Action.SIGNAL: "CAB_SIGNAL_DISPLAY",
    Action.ANIMATED: "ORTS_ANIMATED_DISPLAY",
}


def read_cab(file: Path) -> Cab:
    root = read_root(file, "Tr_CabViewFile")
    pictures, eyes, directions = root.all("CabViewFile"), root.all("Position"), root.all("Direction")
    listed = [each for group in root.all("CabViewControls") for each in group.children]
    if len(pictures) > MOST_VIEWS or len(listed) > MOST_CONTROLS:
        raise root.error(f"a cab may have at most {MOST_VIEWS} views and {MOST_CONTROLS} controls")
    views = tuple(
        CabView(picture.phrase(), _triple(eye), _triple(directions[k]) if k < len(directions) else (0.0, 0.0, 0.0))
        for k, (picture, eye) in enumerate(zip(pictures, eyes, strict=False))
    )
    return Cab(views, tuple(control for each in listed for control in _controls(each)))


def _controls(source: Block) -> Iterator[CabControl]:
    if source.name == "dialclock":
        for name, (shows, turn) in _CLOCK_HANDS.items():
            if hand := source[name]:
                yield Dial(**_common(hand, shows=shows, scale=(0.0, float(turn))), pivot=_pivot(hand))
    elif reader := _frames if source.name in _ACTIONS else _READERS.get(source.name):
        yield reader(source)
    else:
        source.warn(f"a cab control of the kind '{source.name[:40]}' cannot be shown; leaving it out")


def _triple(source: Block) -> Triple:
    x, y, z = (_bounded(source.number(place)) for place in range(3))
    return x, y, z


def _bounded(number: float) -> float:
    return min(max(number, -_GREATEST), _GREATEST)


def _scale(source: Block) -> tuple[float, float]:
    return _bounded(source["ScaleRange"].number(0)), _bounded(source["ScaleRange"].number(1))


def _box(source: Block) -> Box:
    """Of more than four numbers, the last two are the size."""
    last = max(len(source.values), 4) - 1
    x, y, width, height = (_bounded(source.number(place)) for place in (0, 1, last - 1, last))
    return x, y, width, height


def _common(source: Block, **instead: object) -> dict[str, Any]:
    return {
        "shows": source["Type"].text().upper(),
        "box": _box(source["Position"]),
        "graphic": source["Graphic"].phrase(),
        "scale": _scale(source) if "ScaleRange" in source else (0.0, 1.0),
        "units": re.sub("[/µμ]", "_", source["Units"].text()).upper(),
        "style": source["Style"].text().upper(),
        "vertical": source["Orientation"].integer() == 1,
        "backwards": source["DirIncrease"].integer() == 1,
        "view": source["ORTSCabViewpoint"].integer(),
        **instead,
    }


def _pivot(source: Block) -> float | None:
    return _bounded(source["Pivot"].number()) if source["Pivot"].values else None


def _dial(source: Block) -> Dial:
    ends = source["ScalePos"]
    return Dial(**_common(source), sweep_deg=(_bounded(ends.number(0)), _bounded(ends.number(1))), pivot=_pivot(source))


def _colour(source: Block) -> Colour:
    red, green, blue = (min(max(source.integer(place, 255), 0), 255) for place in range(3))
    return red, green, blue


def _colours(source: Block) -> Colours | None:
    colours = [_colour(each) for each in source.all("ControlColour")]
    if len(colours) > 1 and "SwitchVal" in source:
        return Colours(colours[0], source["SwitchVal"].number(), colours[1])
    return Colours(colours[0]) if colours else None


def _signed_colours(source: Block) -> dict[str, Any]:
    return {
        "positive": _colours(source["PositiveColour"]) or _colours(source),
        "negative": _colours(source["NegativeColour"]),
        "angle_deg": _bounded(source["ORTSAngle"].number()),
    }


def _gauge(source: Block) -> Gauge:
    return Gauge(**_common(source), **_signed_colours(source), area=_box(source["Area"]))


def _digital(source: Block) -> Digital:
    shows = "CLOCK" if source.name == "digitalclock" else source["Type"].text().upper()
    return Digital(
        **_common(source, shows=shows, scale=_scale(source)),
        **_signed_colours(source),
        decimals=min(max(source["Accuracy"].integer(), 0), 4),
        finer_below=source["AccuracySwitch"].number(),
        leading_zeros=min(max(source["LeadingZeros"].integer(), 0), 6),
        justification=source["Justification"].integer(),
        font_size=min(max(source["ORTSFont"].number(0, 8.0), 1.0), 200.0),
    )


def _frames(source: Block) -> Frames:
    sheet, states = source["States"] or source["NumFrames"], source["States"].all("State")[:MOST_FRAMES]
    count, columns, rows = (min(max(sheet.integer(place), 0), MOST_FRAMES) for place in range(3))
    columns = columns or max(count, 1)
    rows = rows or max(-(-count // columns), 1)
    positions = next(iter(source.all("NumPositions")), source["NumPositions"])
    values = [state["SwitchVal"].number() for state in states] or _after_count(source["NumValues"])
    return Frames(
        **_common(source),
        action=_ACTIONS[source.name],
        grid=(min(count or MOST_FRAMES, columns * rows), columns, rows),
        positions=tuple(int(_bounded(each)) for each in _after_count(positions)),
        values=tuple(map(_bounded, values)),
        flashing=tuple(frame for frame, state in enumerate(states) if state["Style"].integer() == 1),
        mouse=source["MouseControl"].integer() == 1,
        cycle_s=max(source["ORTSCycleTime"].number(0, 2.0), 0.1),
    )


def _after_count(source: Block) -> list[float]:
    return [source.number(place) for place in range(1, min(len(source.values), MOST_FRAMES + 1))]


_READERS: dict[str, Callable[[Block], CabControl]] = {
    "dial": _dial,
    "gauge": _gauge,
    "digital": _digital,
    "digitalclock": _digital,
    "firebox": lambda source: Firebox(**_common(source), coal=source["FuelCoal"].phrase()),
}


def write_cab(file: Path, cab: Cab) -> None:
    views = [
        [block("CabViewFile", view.picture), block("Position", view.eye_m), block("Direction", view.direction_deg)]
        for view in cab.views
    ]
    controls = block("CabViewControls", len(cab.controls), [_written(control) for control in cab.controls])
    write_blocks(file, "h0", block("Tr_CabViewFile", views, controls))


def _written(control: CabControl) -> Written:
    name, second_word, own = _WRITERS[type(control)](control)
    words = {"Graphic": control.graphic, "Units": control.units, "Style": control.style}
    return block(
        name,
        block("Type", control.shows, second_word),
        block("Position", control.box),
        [block(key, word) for key, word in words.items() if word],
        block("ScaleRange", control.scale),
        block("Orientation", control.vertical),
        block("DirIncrease", control.backwards),
        block("ORTSCabViewpoint", control.view) if control.view else None,
        own,
    )


_Own = tuple[str, str, list[Written]]
"""A control's block name, the second word of its type, and the keys of its kind."""


def _dial_keys(dial: Dial) -> _Own:
    return "Dial", "DIAL", [block("ScalePos", dial.sweep_deg), block("Pivot", dial.pivot)]


def _colour_keys(control: Gauge | Digital) -> list[Written]:
    keys = [block("ORTSAngle", control.angle_deg)] if control.angle_deg else []
    for name, colours in (("PositiveColour", control.positive), ("NegativeColour", control.negative)):
        if colours and colours.beyond is not None:
            later = block("SwitchVal", colours.beyond), block("ControlColour", colours.second)
            keys.append(block(name, 2, block("ControlColour", colours.first), later))
        elif colours:
            keys.append(block(name, 1, block("ControlColour", colours.first)))
    return keys


def _digital_keys(digital: Digital) -> _Own:
    keys = [
        block("Accuracy", digital.decimals),
        block("AccuracySwitch", digital.finer_below),
        block("LeadingZeros", digital.leading_zeros),
        block("Justification", digital.justification),
        block("ORTSFont", digital.font_size, 0, "Sans Serif"),
    ]
    if digital.shows == "CLOCK":
        colour = [block("ControlColour", digital.positive.first)] if digital.positive else []
        return "DigitalClock", "DIGITAL_CLOCK", keys + colour
    return "Digital", "DIGITAL", keys + _colour_keys(digital)


def _frames_keys(frames: Frames) -> _Own:
    if frames.action == Action.DISPLAY:
        states = [
            block("State", block("Style", frame in frames.flashing), block("SwitchVal", value))
            for frame, value in enumerate(frames.values)
        ]
        keys = [block("States", frames.grid, states)]
    else:
        tables = {"NumPositions": frames.positions, "NumValues": frames.values}
        keys = [block("NumFrames", frames.grid), block("MouseControl", frames.mouse)]
        keys += [block(name, len(table), table) for name, table in tables.items() if table]
    if frames.action == Action.ANIMATED:
        keys.append(block("ORTSCycleTime", frames.cycle_s))
    return frames.action.value, _SECOND_WORDS[frames.action], keys


_WRITERS: dict[type, Callable[[Any], _Own]] = {
    Dial: _dial_keys,
    Gauge: lambda gauge: ("Gauge", "GAUGE", [block("Area", gauge.area), *_colour_keys(gauge)]),
    Digital: _digital_keys,
    Frames: _frames_keys,
    Firebox: lambda firebox: ("Firebox", "FIREBOX", [block("FuelCoal", firebox.coal)]),
}
