"""What the panel says: the next thing to do, help for what is pointed at, and trains' names and lateness."""

from simulator.tower.views import AreaRow, Gate, GateKind, TrainState
from simulator.track.graph import NONE
from viewer3d.roles.keys import KeyNames
from viewer3d.tower.board import Target
from viewer3d.tower.signaller import Signaller
from viewer3d.ui import theme
from viewer3d.ui.theme import Colour

_ON_TIME_S, _VERY_LATE_S = 180, 600


def description(name: str) -> str:
    """The short form for a berth: the train's number if its name has one, or else its name without where it goes."""
    numbers = (word for word in name.split() if len(word) > 2 and word.isalnum() and any(map(str.isdigit, word)))
    return next(numbers, name.split(" to ")[0])


def lateness(late_s: float | None) -> tuple[str, Colour]:
    if late_s is None:
        return "", theme.DIM
    colour = theme.GOOD if late_s < _ON_TIME_S else theme.CAUTION if late_s < _VERY_LATE_S else theme.DANGER
    return f"{late_s // 60:.0f} min late" if late_s >= 60 else "On time", colour


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def gate_name(gate: Gate) -> str:
    return capitalised(gate.name)


def gate_label(gate: Gate) -> str:
    return gate.name.removeprefix("signal ").replace("marker ", "M")


def exit_label(gate: Gate, area_name: str) -> str:
    place = gate.name.removeprefix("the ")
    return capitalised(
        place if place.endswith("the line") else place.removesuffix(" line").removeprefix(f"{area_name} ")
    )


def standing(area: AreaRow, is_calling: bool, is_manual: bool) -> str:
    return "Calling" if is_calling else "Yours" if is_manual else f"{area.calls} train{'s' * (area.calls != 1)}"


def next_step(signaller: Signaller, calling: list[str], keys: KeyNames) -> tuple[str, Colour]:
    """`calling` names the other areas at which a train needs a route."""
    area, next_key = signaller.board.area, keys.of("tower.train")
    if signaller.entrance is not None:
        return _choosing(signaller, keys), theme.TEXT
    if calling and area.number not in signaller.state.calling:
        return f"A train needs a route at {calling[0]}. Click its bell, or press {next_key}.", theme.ACCENT
    if not signaller.is_in_control:
        return f"The dispatcher is working {area.name}. Take control, above, to set its routes yourself.", theme.TEXT
    for train in signaller.wanting():
        needs = "is waiting for" if train.is_held and not train.speed_mps else "will need"
        text = f"{train.name} {needs} a route. Click the signal in the amber ring, or press {next_key}."
        return text, theme.ACCENT if train.is_held else theme.TEXT
    return f"No train needs a route here just now. {keys.of('time.faster')} makes time go faster.", theme.DIM


def _choosing(signaller: Signaller, keys: KeyNames) -> str:
    train, booked, reasons = signaller.train_at(signaller.entrance), signaller.booked_exit(), signaller.exits()
    if not signaller.is_in_control:
        return "The rings show where routes lead from here. Take control, above, to set one."
    how = f"Press {keys.of('flat.enter')} on" if signaller.cursor else "Click"
    if all(reasons.values()):
        return "No route can be set from here just now. Point at a grey ring to see why."
    if not train or booked is None:
        return f"{how} a green ring, where the route is to end."
    if reasons.get(booked):
        return f"The booked track of {train.name} cannot be set now. Wait for it, or choose a green ring."
    return f"{how} the star, which is the booked track of {train.name}, or choose another green ring."


def help_for(signaller: Signaller, target: Target, keys: KeyNames, *, by_keys: bool) -> tuple[str, str, Colour]:
    """A title, a sentence, and the sentence's colour."""
    state, press = signaller.state, keys.of("flat.enter") if by_keys else "Click"
    if not (gate := signaller.gate_of(target)):
        lie = "normal" if signaller.board.is_normal(target.number, state.reversed) else "reversed"
        does = "Locked by a route or a train" if target.number in state.locked else f"{press}: throw them"
        return f"Points {target.number}, {lie}", does, theme.DIM
    if (reason := signaller.exits().get(gate.number)) is not None:
        return gate_name(gate), reason or f"{press}: set the route to here", theme.DANGER if reason else theme.GOOD
    if not gate.exits:
        return gate_name(gate), "Routes end here. Choose a signal first.", theme.DIM
    cancel, hold = (keys.of(f"tower.{does}") if by_keys else "Right-click" for does in ("cancel", "hold"))
    lines = [f"{press}: {'give up this route' if gate.number == signaller.entrance else 'start a route here'}"]
    if signaller.is_set(gate) and signaller.is_in_control:
        is_waiting = any(route.entrance == gate.number and route.train == NONE for route in state.routes)
        lines = ["Its route is set, and it clears when a train is near."] * is_waiting + [f"{cancel}: cancel its route"]
    elif gate.kind is GateKind.SIGNAL:
        lines.append(f"{hold}: {'release it' if gate.signal in state.held else 'hold it at danger'}")
    return gate_name(gate), "\n".join(lines), theme.DIM


def route_wanted(signaller: Signaller, train: TrainState) -> str:
    gates = signaller.board.gates
    if not (train.want and train.want.entrance in gates):
        return ""
    exit_ = next((gates[number].name for number in train.want.exits if number in gates), "")
    exit_ = "anywhere" if train.train < 0 else exit_
    return f"{gates[train.want.entrance].name}  {theme.icons.ICON_FA_ARROW_RIGHT}  {exit_}"
