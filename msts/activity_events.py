"""The events of an activity: a condition, and what follows when it is met.

    EventCategoryTime|Location|Action ( EventType… ( ) ID ( n ) Activation_Level ( n ) Name ( text ) Outcomes ( … ) … )

An overlay from the `OpenRails` folder adds fields to the event with the same id.
"""

from collections.abc import Sequence
from enum import StrEnum

import msgspec

from common.coordinates import TILE_M
from msts.block_writer import Written, block
from msts.blocks import Block
from msts.numerals import NONE, parse_number
from msts.positions import tile_and_local

MAX_EVENTS = 10_000
CARS_PER_CONSIST = 65_536

Point = tuple[float, float]
"""World x and z. Activities give no heights."""


class EventKind(StrEnum):
    """Each is spelt as in the file, after `EventType`."""

    TIME = "Time"
    LOCATION = "Location"
    ALL_STOPS = "AllStops"
    REACH_SPEED = "ReachSpeed"
    PICK_UP_WAGONS = "PickUpWagons"
    DROP_OFF_WAGONS = "DropOffWagonsAtLocation"
    ASSEMBLE_TRAIN = "AssembleTrain"
    ASSEMBLE_TRAIN_AT = "AssembleTrainAtLocation"
    PICK_UP_PASSENGERS = "PickUpPassengers"
    REFUEL = "PickUp"


_KINDS = {f"eventtype{kind.lower()}": kind for kind in EventKind}
_LEVELS = {
    "activate": "ActivateEvent",
    "restore": "RestoreActLevel",
    "decrease": "DecActLevel",
    "increase": "IncActLevel",
}
_WEATHER = {
    "ortsovercast": ("overcast", 0.0, 1.0),
    "ortsfog": ("visibility_m", 10.0, 100_000.0),
    "ortsprecipitationintensity": ("precipitation", 0.0, 0.02),
    "ortsprecipitationliquidity": ("liquidity", 0.0, 1.0),
}


class WeatherChange(msgspec.Struct, frozen=True):
    quantity: str
    """`overcast`, `visibility_m`, `precipitation` or `liquidity`."""
    target: float
    over_s: float


class NamedTrain(msgspec.Struct, frozen=True):
    service: str
    start_s: float | None = None


class Restart(msgspec.Struct, frozen=True):
    """A waiting point of that train with the value `matching` now lasts `delay_s`."""

    train: NamedTrain
    matching: int
    delay_s: float


class Audience(StrEnum):
    """Where an activity's sound is heard. Each is spelt as in the file."""

    EVERYWHERE = "Everywhere"
    CAB = "Cab"
    PASSENGER = "Pass"
    GROUND = "Ground"
    """From beside the player's train, where it was when the sound began."""
    LOCATION = "Location"


class EventSound(msgspec.Struct, frozen=True):
    file: str
    """A `.wav` or `.sms` in the route's `SOUND` folder."""
    audience: Audience = Audience.EVERYWHERE
    position_m: tuple[float, float, float] | None = None


class Outcomes(msgspec.Struct, frozen=True, kw_only=True):
    """The four lists hold ids of events."""

    activate: tuple[int, ...] = ()
    restore: tuple[int, ...] = ()
    decrease: tuple[int, ...] = ()
    increase: tuple[int, ...] = ()
    message: str = ""
    success: bool = False
    failure: str | None = None
    ignores_limits: bool | None = None
    weather: tuple[WeatherChange, ...] = ()
    restart: Restart | None = None
    sound: EventSound | None = None


class Event(msgspec.Struct, frozen=True, kw_only=True):
    id: int
    kind: EventKind
    name: str = ""
    level: int = 1
    """It is tested while this is above 0."""
    outcomes: Outcomes = Outcomes()
    reversible: bool = False
    time_s: float = 0.0
    """Since the activity began."""
    point_m: Point = (0.0, 0.0)
    radius_m: float = 0.0
    on_stop: bool = False
    watches: NamedTrain | None = None
    """Instead of the player's train."""
    speed_mps: float = 0.0
    cars: tuple[int, ...] = ()
    """Each is `CARS_PER_CONSIST` times its consist's id, which is 0 for the player's, plus its own `UiD`."""
    item: int | None = None
    """The track item of its siding or platform."""
    show_s: float | None = None
    """How long its message shows. None waits for the player."""
    task: str = ""
    if_triggered: str = ""
    if_not_triggered: str = ""
    line: int = 0


class _Fields:
    """Blocks read as one. A later block's field replaces an earlier one's."""

    def __init__(self, blocks: Sequence[Block]) -> None:
        self.blocks = blocks

    def __getitem__(self, name: str) -> Block:
        return next((each[name] for each in reversed(self.blocks) if name in each), self.blocks[0][name])

    def ids(self, name: str) -> tuple[int, ...]:
        return tuple(child.integer() for each in self.blocks for child in each.all(name))


def events_of(listing: Block, overlay: Block | None = None) -> tuple[Event, ...]:
    entries = _entries(listing)
    additions = {entry["ID"].integer(): entry for entry in _entries(overlay)} if overlay else {}
    events = [
        _event(_Fields([entry, *filter(None, [additions.pop(entry["ID"].integer(), None)])])) for entry in entries
    ]
    for number, entry in additions.items():
        entry.warn(f"the activity has no event {number} to add this to; leaving it out")
    return tuple(filter(None, events))


def point_of(field: Block) -> Point:
    """From `( tileX tileZ x z )`."""
    return field.integer(0) * TILE_M + field.number(2), field.integer(1) * TILE_M + field.number(3)


def point_values(point_m: Point) -> list[object]:
    tile, local_m = tile_and_local((point_m[0], 0.0, point_m[1]))
    return [tile, local_m[::2]]


def event_block(event: Event) -> Written:
    """Writes the condition and the task, and of the outcomes the levels, the message, the ending and the sound."""
    category = event.kind if event.kind in (EventKind.TIME, EventKind.LOCATION) else "Action"
    conditions = {
        EventKind.TIME: [block("Time", event.time_s)],
        EventKind.LOCATION: [
            block("Location", point_values(event.point_m), event.radius_m),
            block("TriggerOnStop", event.on_stop),
        ],
        EventKind.REACH_SPEED: [block("Speed", event.speed_mps)],
    }
    item_name = "StationStop" if event.kind is EventKind.PICK_UP_PASSENGERS else "SidingItem"
    return block(
        f"EventCategory{category}",
        [block(f"EventType{event.kind}"), block("ID", event.id), block("Activation_Level", event.level)],
        [_outcomes_block(event.outcomes), block("Name", event.name), conditions.get(event.kind)],
        block("Wagon_List", [block("UiD", car) for car in event.cars]) if event.cars else None,
        None if event.item is None else block(item_name, event.item),
        block("TextToDisplayDescriptionOfTask", event.task) if event.task else None,
        block("Reversable_Event") if event.reversible else None,
        None if event.show_s is None else block("ORTSContinue", event.show_s),
    )


def _outcomes_block(outcomes: Outcomes) -> Written:
    return block(
        "Outcomes",
        [block(name, number) for field, name in _LEVELS.items() for number in getattr(outcomes, field)],
        block("DisplayMessage", outcomes.message) if outcomes.message else None,
        block("ActivitySuccess") if outcomes.success else None,
        None if outcomes.failure is None else block("ActivityFail", outcomes.failure),
        _sound_block(outcomes.sound) if outcomes.sound else None,
    )


def _sound_block(sound: EventSound) -> Written:
    place = block("ORTSSoundLocation", tile_and_local(sound.position_m)) if sound.position_m else None
    return block("ORTSActivitySound", block("ORTSActSoundFile", sound.file, sound.audience), place)


def _entries(listing: Block) -> list[Block]:
    entries = [child for child in listing.children if child.name.startswith("eventcategory")]
    if len(entries) > MAX_EVENTS:
        raise listing.error(f"the activity has more than the limit of {MAX_EVENTS:,} events")
    return entries


def _event(fields: _Fields) -> Event | None:
    entry = fields.blocks[0]
    kind = next((_KINDS[child.name] for child in entry.children if child.name in _KINDS), None)
    kind = kind or _KINDS.get(entry.name.replace("category", "type"))
    if not kind:
        entry.warn("an event is of no known type; leaving it out")
        return None
    wagons, item = fields["Wagon_List"], fields["SidingItem"] or fields["StationStop"]
    item = item or (wagons["SidingItem"] if kind == EventKind.DROP_OFF_WAGONS else item)
    return Event(
        id=entry["ID"].integer(),
        kind=kind,
        name=fields["Name"].phrase(),
        level=fields["Activation_Level"].integer(),
        outcomes=_outcomes(_Fields([*fields.blocks, *(each["Outcomes"] for each in fields.blocks)])),
        reversible=bool(fields["Reversable_Event"] or fields["Reversible_Event"]),
        time_s=fields["Time"].number(),
        point_m=point_of(fields["Location"]),
        radius_m=abs(fields["Location"].number(4)),
        on_stop=fields["TriggerOnStop"].boolean(),
        watches=_named_train(fields["ORTSTriggeringTrain"]),
        speed_mps=fields["Speed"].number(),
        cars=tuple(car.integer() & NONE for car in wagons.all("UiD")),
        item=None if item.integer(default=NONE) in (NONE, -1) else item.integer(),
        show_s=max(fields["ORTSContinue"].number(), 0.0) if fields["ORTSContinue"] else None,
        task=fields["TextToDisplayDescriptionOfTask"].phrase(),
        if_triggered=fields["TextToDisplayOnCompletionIfTriggered"].phrase(),
        if_not_triggered=fields["TextToDisplayOnCompletionIfNotTriggered"].phrase(),
        line=entry.line,
    )


def _outcomes(fields: _Fields) -> Outcomes:
    """Older files have the weather directly in the event, so `fields` holds that too."""
    starts, stops = bool(fields["StartIgnoringSpeedLimits"]), bool(fields["StopIgnoringSpeedLimits"])
    restart = fields["ORTSRestartWaitingTrain"]
    waiting = _named_train(restart["ORTSWaitingTrainToRestart"])
    delay_s = max(restart["ORTSDelayToRestart"].number(), 0.0)
    return Outcomes(
        activate=fields.ids(_LEVELS["activate"]),
        restore=fields.ids(_LEVELS["restore"]),
        decrease=fields.ids(_LEVELS["decrease"]),
        increase=fields.ids(_LEVELS["increase"]),
        message=fields["DisplayMessage"].phrase(),
        success=bool(fields["ActivitySuccess"]),
        failure=fields["ActivityFail"].phrase() if fields["ActivityFail"] else None,
        ignores_limits=starts if starts or stops else None,
        weather=tuple(_change(child) for child in fields["ORTSWeatherChange"].children if child.name in _WEATHER),
        restart=Restart(waiting, restart["ORTSMatchingWPDelay"].integer(), delay_s) if waiting else None,
        sound=_sound(_Fields([*fields.blocks, fields["ORTSActivitySound"]])),
    )


def _sound(fields: _Fields) -> EventSound | None:
    named, place = fields["ORTSActSoundFile"], fields["ORTSSoundLocation"]
    if not named.text():
        return None
    audience = next((each for each in Audience if each.lower() == named.text(1).lower()), Audience.EVERYWHERE)
    x_m, z_m = place.integer(0) * TILE_M + place.number(2), place.integer(1) * TILE_M + place.number(4)
    return EventSound(named.text(), audience, (x_m, place.number(3), z_m) if place else None)


def _change(field: Block) -> WeatherChange:
    quantity, least, most = _WEATHER[field.name]
    return WeatherChange(quantity, min(max(field.number(0), least), most), max(field.number(1), 0.0))


def _named_train(field: Block) -> NamedTrain | None:
    words = field.values
    if len(words) > 1 and parse_number(words[-1]) >= 0:
        return NamedTrain(" ".join(words[:-1]), parse_number(words[-1]))
    return NamedTrain(" ".join(words)) if words else None


def car_name(car: int) -> str:
    """Of one of `Event.cars`, as briefings write it: its consist's id, and its own."""
    return "{} - {}".format(*divmod(car, CARS_PER_CONSIST))
