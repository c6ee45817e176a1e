"""The list under the diagram: the trains in an area and on their way to it, the most pressing first."""

from collections.abc import Callable
from functools import partial

from common.clock import hour_and_minute
from simulator.tower.views import TrainState
from viewer3d.tower.signaller import Signaller
from viewer3d.tower.widgets import LINE_PT, Cell, Form
from viewer3d.tower.wording import capitalised, lateness, route_wanted
from viewer3d.ui import theme
from viewer3d.ui.box import Box

_COLUMNS = {"Train": 2.2, "Bound for": 1.4, "Running": 0.8, "Due": 0.5, "Needs the route": 2.2, "Now": 3.5}


def sketch_trains(form: Form, box: Box, signaller: Signaller, first: int, attend: Callable[[TrainState], None]) -> int:
    """Starts at line `first`, or as near as fills the box, and returns that line."""
    wanting, state, shares = signaller.wanting(), signaller.state, list(_COLUMNS.values())
    trains = [
        *wanting,
        *(train for train in state.trains if (train.train >= 0 or train.is_driven) and train not in wanting),
    ]
    room, count = max(int(box.height // LINE_PT) - 1, 1), len(trains) + len(state.expected)
    first = max(min(first, count - room), 0)
    form.row(
        Box(box.x, box.y, box.width - 8, LINE_PT), [(heading, theme.DIM) for heading in _COLUMNS], shares, size_pt=14
    )
    for shown, number in enumerate(range(first, min(first + room, count)), 1):
        line = Box(box.x, box.y + shown * LINE_PT, box.width - 8, LINE_PT)
        if number < len(trains):
            train = trains[number]
            is_chosen = signaller.entrance is not None and train is signaller.train_at(signaller.entrance)
            form.row(line, _cells(signaller, train), shares, partial(attend, train), is_chosen=is_chosen)
        else:
            later = state.expected[number - len(trains)]
            texts = later.name, later.bound_for, "", "", "", f"Starts at {hour_and_minute(later.start_s)}"
            form.row(line, [(text, theme.DIM) for text in texts], shares)
    if count > room:
        length = room * LINE_PT
        form.fill(Box(box.right - 4, box.y + LINE_PT + length * first / count, 4, length * room / count), theme.DIM, 2)
    if not count:
        form.text((box.x + 8, box.y + 1.5 * LINE_PT), "No train is on its way here.", theme.DIM, 15)
    return first


def _cells(signaller: Signaller, train: TrainState) -> list[Cell]:
    route, urgency = route_wanted(signaller, train), theme.ACCENT if train.is_held else theme.TEXT
    due = "" if not (route and train.want) else "Now" if train.is_held else hour_and_minute(train.want.due_s)
    return [
        (train.name, urgency),
        (train.bound_for, theme.TEXT),
        lateness(train.late_s),
        (due, urgency),
        (route, urgency),
        (capitalised(train.status), theme.ACCENT if train.is_held else theme.DIM),
    ]
