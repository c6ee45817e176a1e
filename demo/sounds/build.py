"""Writes the demo's `SOUND` folder: the files of its vehicles, and here those of the weather and the lineside.

For the weather and the lineside, `Variable1` is the daylight, so birds sleep at night.
"""

from pathlib import Path

from demo.sounds import outdoors, running_gear
from demo.sounds.streams import Shelf, always, between, curve, now_and_then
from demo.sounds.vehicle_files import vehicle_files
from msts.sound import Camera, SoundGroup, Stream, Variable, write_sound_group
from msts.sound_events import CROSSING_CLOSES, CROSSING_OPENS


def write_sounds(root: Path) -> None:
    shelf = Shelf(root / "SOUND")
    for name, group in (vehicle_files(shelf) | _outdoor_files(shelf)).items():
        write_sound_group(root / "SOUND" / f"footplate_{name}.sms", group)


def _outdoor_files(shelf: Shelf) -> dict[str, SoundGroup]:
    by_day = curve(Variable.VARIABLE1, (0.2, 0), (0.6, 1))
    songs, wind = shelf.keep_all("bird", map(outdoors.birdsong, range(6))), shelf.keep("wind", outdoors.wind())
    thunder = shelf.keep_all("thunder", map(outdoors.thunder, range(2)))
    church = (shelf.keep("church", running_gear.bell(294, 4.0)),)
    alarm = shelf.keep("crossing", running_gear.ringing(1050, 0.4))
    return {
        "clear_ex": _all_round(always(wind, 0.035), now_and_then((4, 14), songs, 0.04, by_day)),
        "snow_ex": _all_round(always(wind, 0.14)),
        "rain_ex": _all_round(always(shelf.keep("rain", outdoors.rain()), 0.2), now_and_then((35, 110), thunder, 0.8)),
        "rain_in": _all_round(
            always(shelf.keep("rain_on_roof", outdoors.rain_on_roof()), 0.17), now_and_then((35, 110), thunder, 0.35)
        ),
        "birds": _lineside(250, now_and_then((2, 6), songs, 0.45, by_day), now_and_then((3, 9), songs, 0.3, by_day)),
        "river": _lineside(150, always(shelf.keep("river", outdoors.river()), 0.5)),
        "shore": _lineside(400, always(shelf.keep("shore", outdoors.shore()), 0.6)),
        "town": _lineside(
            500, always(shelf.keep("town", outdoors.town()), 0.3), now_and_then((30, 90), church, 1.0, by_day)
        ),
        "crossing": _lineside(400, between(CROSSING_CLOSES, CROSSING_OPENS, alarm, 0.7)),
    }


def _all_round(*streams: Stream) -> SoundGroup:
    return SoundGroup(streams, frozenset(Camera), placed=False)


def _lineside(reach_m: float, *streams: Stream) -> SoundGroup:
    return SoundGroup(streams, frozenset(Camera), reach_m, reach_m)
