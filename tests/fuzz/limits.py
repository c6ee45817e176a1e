"""For each limit in docs/content.md, its value in the code and a file that is past it.

Run as a module, it offers each file to its reader under a cap on memory and CPU time, and prints the refusals as JSON.
"""

import functools
import io
import json
import resource
import struct
import sys
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from zlib_ng import zlib_ng

from common import careers, save_files, settings
from common.errors import FatalError
from common.warnings_log import collecting
from msts import (
    activity_events,
    binary_blocks,
    cab_file,
    consist,
    container,
    document,
    outline,
    path,
    pixels,
    shape,
    sheet,
    signal_script,
    sound,
    sound_places,
    sound_waves,
    terrain,
    timetable,
    track_profile,
    traffic,
)
from msts.activity import read_activity
from msts.binary_tokens import TOKENS
from msts.blocks import read_blocks
from msts.texture import read_texture
from simulator import saves
from simulator.passengers import gtfs, gtfs_tables, overrides
from simulator.planner.boards import board

MOST_MEMORY_BYTES = 1536 * 2**20
MOST_CPU_S = 30
"""For all of them together."""
_MIB = 2**20


class Limit(NamedTuple):
    value: int
    name: str
    make: Callable[[int], object]
    """From a count past the limit: the file's text or bytes, a size to make it, or several files by name."""
    read: Callable[[Path], object]


def _listed(head, item):
    return lambda count: head + " ".join([item] * count) + " )" * (head.count("(") - head.count(")"))


def _bomb(size):
    squeezer = zlib_ng.compressobj(1)
    return b"".join(squeezer.compress(bytes(_MIB)) for _ in range(size // _MIB + 1)) + squeezer.flush()


def _block(name, inside=b""):
    return struct.pack("<IIB", TOKENS[name], len(inside) + 1, 0) + inside


def _binary(kind, data):
    return f"SIMISA@@@@@@@@@@JINX0{kind}b______\r\n".encode() + data


def _shape(levels=1, parts=1):
    details = "lod_controls ( 1 lod_control ( distance_levels ( 1 " + "distance_level ( ) " * levels + ") ) )"
    return f"shape ( matrices ( 1 {'matrix A ( 1 0 0 0 1 0 0 0 1 0 0 0 ) ' * parts}) {details} )"


def _dds(width, height):
    return struct.pack("<4s4I8xI44xII4s5I20x", b"DDS ", 124, 0, height, width, 1, 32, 4, b"DXT1", 0, 0, 0, 0, 0)


def _wave(samples):
    head = b"WAVEfmt " + struct.pack("<IHHIIHH4sI", 16, 1, 1, 8000, 8000, 1, 8, b"data", samples)
    return b"RIFF" + struct.pack("<I", len(head) + samples) + head + bytes(samples)


def _timetable(trains):
    names = ";".join(f"t{number}" for number in range(trains))
    return f";{names}\n#path{';p' * trains}\n#consist{';c' * trains}\n#start{';8:00' * trains}\n"


def _feed(stops=2, repeats=0, claimed_bytes=0):
    tables = {
        "stops": "stop_id,stop_name,stop_lat,stop_lon\n" + "".join(f"{n},{n},50,{n / 1e3}\n" for n in range(stops)),
        "routes": "route_id,route_type\nr,2",
        "trips": "route_id,service_id,trip_id\nr,s,t",
        "calendar_dates": "service_id,date,exception_type\ns,20240101,1",
        "stop_times": "trip_id,arrival_time,departure_time,stop_id,stop_sequence\n"
        + "".join(f"t,8:00,8:00,{n},{n}\n" for n in range(stops)),
        "frequencies": "trip_id,start_time,end_time,headway_secs\n" + "t,0:00,20:00,60\n" * repeats,
    }
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
        for name, text in tables.items():
            archive.writestr(f"{name}.txt", text)
        archive.getinfo("stops.txt").file_size += claimed_bytes
    return stream.getvalue()


def _includes(count, *, deep=False, text=""):
    if deep:
        return {"a.eng": "include ( 0.inc )"} | {f"{n}.inc": f"include ( {n + 1}.inc )" for n in range(count)}
    return {"a.eng": "include ( b.inc ) " * count, "b.inc": text}


def _size(size):
    return size


_read_feed = functools.partial(gtfs.read_feed, day=None, seats=100)
_SMS = "Tr_SMS ( ScalabiltyGroup ( 5 Streams ( 1 "
_ROWS = [
    ("Any content file, as stored", container.MAX_FILE_BYTES, "a.s", _size, shape.read_shape),
    (
        "Any content file, inflated",
        container.MAX_FILE_BYTES,
        "a.s",
        lambda size: b"SIMISA@F\0\0\0\0@@@@" + _bomb(size),
        shape.read_shape,
    ),
    ("Words and brackets in a text file", outline.MAX_TOKENS, "a.w", lambda count: "1 " * count, read_blocks),
    ("Strings in a text file", document.MAX_STRINGS, "a.w", lambda count: '"" ' * count, read_blocks),
    ("Depth of brackets", outline.MAX_DEPTH, "a.w", lambda depth: "a ( " * depth, read_blocks),
    ("Includes of one file", document.MAX_INCLUDES, "a.eng", _includes, read_blocks),
    ("Depth of includes", document.MAX_INCLUDE_DEPTH, "a.eng", functools.partial(_includes, deep=True), read_blocks),
    (
        "Includes of one file, in all",
        document.MAX_INCLUDED_BYTES,
        "a.eng",
        lambda size: _includes(size // _MIB + 1, text=" " * _MIB),
        read_blocks,
    ),
    (
        "Blocks in a shape or binary file, apart from points and vertices",
        binary_blocks.MAX_BLOCKS,
        "a.s",
        lambda count: _binary("s1", _block("shape", _block("volumes") * count)),
        shape.read_shape,
    ),
    (
        "Depth of blocks in a shape or binary file",
        binary_blocks.MAX_DEPTH,
        "a.s",
        lambda depth: "shape ( " * (depth + 1),
        shape.read_shape,
    ),
    ("Levels of detail in a shape", shape.MAX_LEVELS, "a.s", lambda count: _shape(levels=count), shape.read_shape),
    ("Parts of a shape", shape.MAX_MATRICES, "a.s", lambda count: _shape(parts=count), shape.read_shape),
    ("Pixels along a side of a texture", pixels.MAX_SIDE, "a.dds", lambda side: _dds(side, 4), read_texture),
    ("Pixels in a texture", pixels.MAX_PIXELS, "a.dds", lambda count: _dds(9000, count // 9000 + 1), read_texture),
    (
        "Samples along a side of a terrain tile",
        terrain.MAX_SAMPLES,
        "a.t",
        lambda side: _binary(
            "t6", _block("terrain", _block("terrain_samples", _block("terrain_nsamples", struct.pack("<I", side))))
        ),
        terrain.read_terrain,
    ),
    (
        "Vertices in a track profile",
        track_profile.MAX_VERTICES,
        "a.stf",
        _listed("TrProfile ( LOD ( LODItem ( Polyline ( ", "Vertex ( )"),
        track_profile.read_track_profile,
    ),
    (
        "Nodes in a path",
        path.MAX_NODES,
        "a.pat",
        _listed("TrackPath ( TrPathNodes ( ", "TrPathNode ( )"),
        path.read_path,
    ),
    (
        "Vehicles in a consist",
        consist.MAX_CARS,
        "a.con",
        _listed("Train ( TrainCfg ( ", "Wagon ( )"),
        consist.read_consist,
    ),
    (
        "Events in an activity",
        activity_events.MAX_EVENTS,
        "a.act",
        _listed(
            "Tr_Activity ( Tr_Activity_Header ( ) Tr_Activity_File ( Player_Service_Definition ( a ) Events ( ",
            "EventCategoryTime ( )",
        ),
        read_activity,
    ),
    (
        "Trains in a traffic file",
        traffic.MAX_TRAINS,
        "a.trf",
        _listed("Traffic_Definition ( a ", "Service_Definition ( a 0 )"),
        traffic.read_traffic,
    ),
    (
        "Stops of a train",
        traffic.MAX_STOPS,
        "a.trf",
        _listed("Traffic_Definition ( a Service_Definition ( a 0 ", "PlatformStartID ( 1 )"),
        traffic.read_traffic,
    ),
    ("A timetable", sheet.MAX_BYTES, "a.timetable-or", _size, timetable.read_timetable),
    (
        "Cells in a timetable",
        sheet.MAX_CELLS,
        "a.timetable-or",
        lambda count: "#path;" + " ;" * count,
        timetable.read_timetable,
    ),
    ("Trains in a timetable", timetable.MAX_TRAINS, "a.timetable-or", _timetable, timetable.read_timetable),
    (
        "Timetables in a list",
        timetable._MAX_LISTED,
        "a.timetablelist-or",
        lambda count: "\n".join(map(str, range(count))),
        timetable.read_timetable,
    ),
    (
        "Words in a signal script",
        signal_script.MAX_WORDS,
        "a.dat",
        lambda count: "SCRIPT a\n" + "; " * count,
        signal_script.read_scripts,
    ),
    (
        "Depth of a signal script",
        signal_script.MAX_DEPTH,
        "a.dat",
        lambda depth: "SCRIPT a\n" + "{ " * depth + "} " * depth,
        signal_script.read_scripts,
    ),
    (
        "Views in a cab",
        cab_file.MOST_VIEWS,
        "a.cvf",
        _listed("Tr_CabViewFile ( ", "CabViewFile ( a )"),
        cab_file.read_cab,
    ),
    (
        "Controls in a cab",
        cab_file.MOST_CONTROLS,
        "a.cvf",
        _listed("Tr_CabViewFile ( CabViewControls ( ", "Dial ( )"),
        cab_file.read_cab,
    ),
    ("Streams in a sound file", sound.MAX_STREAMS, "a.sms", _listed(_SMS, "Stream ( )"), sound.read_sound_group),
    (
        "Triggers in a stream",
        sound.MAX_TRIGGERS,
        "a.sms",
        _listed(f"{_SMS} Stream ( Triggers ( ", "Initial_Trigger ( )"),
        sound.read_sound_group,
    ),
    (
        "Sounds on a tile, or kinds of track",
        sound_places.MAX_ENTRIES,
        "a.dat",
        _listed("", "TrackType ( a b c )"),
        sound_places.read_track_types,
    ),
    ("Samples in a wave", sound_waves.MAX_SAMPLES, "a.wav", _wave, sound_waves.read_wave),
    (
        "A table of a zipped GTFS feed, inflated",
        gtfs_tables.MOST_BYTES,
        "a.zip",
        lambda size: _feed(claimed_bytes=size),
        _read_feed,
    ),
    ("Stations in a GTFS feed", gtfs.MOST_STATIONS, "a.zip", _feed, _read_feed),
    (
        "Calls in a day of a GTFS feed",
        gtfs.MOST_CALLS,
        "a.zip",
        lambda count: _feed(100, count // (100 * 20 * 60) + 1),
        _read_feed,
    ),
    ("A board", board._MOST_BYTES, "a.json", _size, board.read_board),
    ("A save", save_files.LARGEST_BYTES, "a.fpsave", _size, saves.read_save),
    (
        "One state in a save, inflated",
        saves.LARGEST_STATE_BYTES,
        "state",
        _bomb,
        lambda file: saves.Keyframe(0, 0, file.read_bytes()).state(),
    ),
    ("A career", careers.LARGEST_BYTES, "a.json", _size, lambda file: careers.read_career(file, careers.Standing)),
    ("The settings", settings._LARGEST_FILE_BYTES, "settings.json", _size, settings._read),
    (
        "`passengers.toml`",
        overrides._LARGEST_BYTES,
        overrides.FILE_NAME,
        _size,
        lambda file: overrides.read_overrides(file.parent, []),
    ),
]
LIMITS = {row[0]: Limit(*row[1:]) for row in _ROWS}


def _write(file, made):
    if isinstance(made, int):
        with file.open("wb") as stream:
            stream.truncate(made)
    else:
        file.write_bytes(made.encode() if isinstance(made, str) else made)


def _refusal(limit, folder):
    """What is said of a file that is just past the limit."""
    folder.mkdir()
    made = limit.make(limit.value + 1)
    for name, each in (made if isinstance(made, dict) else {limit.name: made}).items():
        _write(folder / name, each)
    with collecting() as log:
        try:
            limit.read(folder / limit.name)
            said = " ".join(log.lines())
        except (FatalError, ValueError) as error:  # The callers of two of these put a ValueError into words.
            said = str(error)
    (folder / limit.name).unlink()
    return said.replace(str(folder), "")


if __name__ == "__main__":
    resource.setrlimit(resource.RLIMIT_AS, (MOST_MEMORY_BYTES, MOST_MEMORY_BYTES))
    resource.setrlimit(resource.RLIMIT_CPU, (MOST_CPU_S, MOST_CPU_S))
    print(json.dumps({name: _refusal(LIMITS[name], Path(sys.argv[1], str(n))) for n, name in enumerate(LIMITS)}))
