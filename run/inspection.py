"""`footplate-run inspect`: what Footplate makes of content files, as a summary to read or as JSON.

The file's name chooses the reader. Each reader is imported only when a file needs it, and none needs numba.
"""

import json
import os
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from common.errors import ContentError
from common.warnings_log import collecting, warn_missing
from common.wording import printable

Facts = dict[str, Any]

_LISTED_AT_MOST = 12


def inspect_files(files: list[Path], as_json: bool) -> int:
    """Prints an entry for each file. The exit status is 1 if none of them could be read."""
    entries = [facts_of(file) for file in files]
    if as_json:
        print(json.dumps(entries, indent=1))
    else:
        print("\n\n".join("\n".join([entry.pop("file"), *_lines(entry, "  ")]) for entry in map(dict, entries)))
    return int(all("error" in entry for entry in entries))


def facts_of(file: Path) -> Facts:
    with collecting() as log:
        try:
            facts = _describer(file)(file.absolute())
        except ContentError as error:
            facts = {"error": str(error)}
    return {"file": str(file), **facts, "warnings": log.lines()}


def _describer(file: Path) -> Callable[[Path], Facts]:
    if os.path.isdir(file):  # noqa: PTH112 (never raises)
        raise ContentError(file, "it is a folder; name files in it, or use `check` for the whole of a route")
    key = file.suffix.lower()
    if key == ".dat":  # These are told apart by a word in their names.
        key = next((each for each in _DESCRIBERS if each.endswith(key) and Path(each).stem in file.stem.lower()), key)
    if key not in _DESCRIBERS:
        raise ContentError(file, f"this kind of file is not known; the known ones are {', '.join(_DESCRIBERS)}")
    return _DESCRIBERS[key]


def _lines(facts: Facts, indent: str) -> list[str]:
    lines = []
    for name, value in facts.items():
        if isinstance(value, dict) and value:
            lines += [f"{indent}{name}:", *_lines(value, indent + "  ")]
        elif name == "trains":
            lines += [f"{indent}train: {_brief(train)[1:-1]}" for train in value]
        elif name == "warnings":
            lines += [f"{indent}warning: {_brief(warning)}" for warning in value]
        elif value not in ("", None, [], (), {}):
            lines.append(f"{indent}{name}: {_brief(value)}")
    return lines


def _brief(value: object) -> str:
    if isinstance(value, list | tuple):
        more = [f"and {len(value) - _LISTED_AT_MOST} more"] if len(value) > _LISTED_AT_MOST else []
        return ", ".join([*map(_brief, value[:_LISTED_AT_MOST]), *more])
    if isinstance(value, dict):
        return "(" + ", ".join(f"{name} {_brief(each)}" for name, each in value.items()) + ")"
    return f"{value:.7g}" if isinstance(value, float) else printable(str(value))


def _record(record: msgspec.Struct) -> Facts:
    """JSON has no infinity, which some records use for "no limit"."""
    facts: Facts = json.loads(json.dumps(msgspec.to_builtins(record)), parse_constant=lambda _: None)
    return facts


def _tally(kinds: Any, numbers: Any) -> dict[str, int]:
    """How many of `numbers` are each member of the enumeration `kinds`."""
    return {kinds(number).name.lower(): count for number, count in sorted(Counter(numbers.tolist()).items())}


def _route(file: Path) -> Facts:
    from msts.route import read_route

    return _record(read_route(file))


def _track_sections(file: Path) -> Facts:
    from msts.track_sections import read_track_sections

    table = read_track_sections(file)
    curves = int(np.count_nonzero(table.sections["curvature_pm"]))
    return {"sections": len(table.sections), "curves": curves, "shapes": len(table.shapes), "paths": len(table.paths)}


def _track_database(file: Path) -> Facts:
    from msts.content import Content
    from msts.track_database import NodeKind, read_track_database
    from msts.track_geometry import section_arcs
    from msts.track_items import ItemKind
    from msts.track_sections import load_track_sections, track_section_files

    database = read_track_database(file)
    known = load_track_sections(track_section_files(Content(route=file.parent, demo=file.parent)))
    kinds = database.nodes["kind"][database.nodes["kind"] != NodeKind.ABSENT]
    return {
        "nodes": len(kinds),
        "items": len(database.items.places),
        "length_m": float(section_arcs(database, known, file)[0].sum()),
        "sections": len(database.sections),
        "node_kinds": _tally(NodeKind, kinds),
        "item_kinds": _tally(ItemKind, database.items.places["kind"]),
        "stations": sorted({platform.station for platform in database.items.platforms.values()}),
    }


def _path(file: Path) -> Facts:
    from msts.path import read_path

    path = read_path(file)
    return {
        **_record(msgspec.structs.replace(path, nodes=())),
        "nodes": len(path.nodes),
        "reversals": sum(node.is_reversal for node in path.nodes),
        "waits": sum(node.wait is not None for node in path.nodes),
    }


def _world(file: Path) -> Facts:
    from msts.world import read_world
    from msts.world_records import Kind

    world = read_world(file)
    return {
        "objects": len(world.objects),
        "tile": world.tile,
        "kinds": _tally(Kind, world.objects["kind"]),
        "trees": sum(forest.population for forest in world.forests.values() if forest.texture),
        "names": sorted(filter(None, world.names)),
    }


def _terrain(file: Path) -> Facts:
    from msts.terrain import read_terrain

    terrain = read_terrain(file)
    return {
        "min_m": float(terrain.heights_m.min()),
        "max_m": float(terrain.heights_m.max()),
        "samples": len(terrain.heights_m),
        "spacing_m": terrain.spacing_m,
        "hidden_vertices": 0 if terrain.hidden is None else int(terrain.hidden.sum()),
        "water_m": terrain.water_m,
        "textures": sorted({shader.ground for shader in terrain.shaders}),
    }


def _shape(file: Path) -> Facts:
    from msts.shape import read_shape

    shape = read_shape(file)
    levels = [level for control in shape.lod_controls for level in control]
    return {
        "triangles": shape.triangles,
        "levels": [{"distance_m": level.distance_m, "triangles": level.triangles} for level in levels],
        "radius_m": shape.radius_m,
        "parts": shape.labels,
        "animation_frames": shape.animation.frames if shape.animation else 0,
        "textures": sorted({each.material.texture or "" for level in levels for each in level.primitives} - {""}),
    }


def _shape_descriptor(file: Path) -> Facts:
    from msts.shape_descriptor import read_shape_descriptor

    return _record(read_shape_descriptor(file))


def _texture(file: Path) -> Facts:
    from msts.texture import read_texture

    texture = read_texture(file)
    return {
        "width": texture.width,
        "height": texture.height,
        "mean_rgba": texture.rgba().mean(axis=(0, 1)).tolist(),
        "encoding": texture.encoding.value,
        "alpha_bits": texture.alpha.value,
    }


def _consist(file: Path) -> Facts:
    from msts.consist import read_consist

    consist = read_consist(file)
    return {**_record(consist), "cars": len(consist.cars), "vehicles": dict(Counter(car.file for car in consist.cars))}


def _vehicle(file: Path) -> Facts:
    from msts.stock_reader import read_vehicle

    return _record(read_vehicle(file))


def _activity(file: Path) -> Facts:
    from msts.activity import read_activity, read_service, service_file

    activity = read_activity(file)
    facts = {
        **_record(activity),
        "traffic": [{"service": train.service, "start_s": train.start_s} for train in activity.traffic],
        "events": [{"id": event.id, "kind": event.kind.value, "name": event.name} for event in activity.events],
        "loose": [{"id": loose.id, "cars": len(loose.consist.cars)} for loose in activity.loose],
    }
    service = service_file(file.parent.parent, activity)
    if not service:
        warn_missing(f"{activity.service}.srv", "showing the activity without its consist and path", used_by=file)
        return facts
    return {**_record(read_service(service)), **facts}


def _traffic(file: Path) -> Facts:
    from msts.traffic import read_traffic

    return {"trains": [_record(train) for train in read_traffic(file)]}


def _timetable(file: Path) -> Facts:
    from msts.timetable import read_timetable

    timetable = read_timetable(file)
    trains = [
        {
            "name": train.name,
            "cell": train.cell.name,
            "path": train.path.text,
            "consists": [name for name, _ in train.consists],
            "start_s": train.start_s,
            "calls": [
                {"station": call.station, "arrival_s": call.arrival_s, "departure_s": call.departure_s}
                for call in train.calls
                if call.stops
            ],
        }
        for train in timetable.trains
    ]
    return {"name": timetable.name, "trains": trains}


def _service(file: Path) -> Facts:
    from msts.activity import read_service

    return _record(read_service(file))


def _cab(file: Path) -> Facts:
    from msts.cab_file import read_cab

    cab = read_cab(file)
    return {"views": list(map(_record, cab.views)), "controls": dict(Counter(each.shows for each in cab.controls))}


def _sounds(file: Path) -> Facts:
    from msts.sound import read_sound_group

    group = read_sound_group(file)
    waves = sorted({name for stream in group.streams for name in stream.files})
    return {**_record(msgspec.structs.replace(group, streams=())), "streams": len(group.streams), "waves": waves}


def _wave(file: Path) -> Facts:
    from msts.sound_waves import read_wave

    wave = read_wave(file)
    frames, channels = wave.samples.shape
    return {"seconds": frames / wave.rate_hz, "rate_hz": wave.rate_hz, "channels": channels, "markers": wave.markers}


def _tile_sounds(file: Path) -> Facts:
    from msts.sound_places import read_tile_sounds

    sounds = read_tile_sounds(file, (0, 0))
    return {"sources": dict(Counter(each.file for each in sounds.sources)), "regions": len(sounds.regions)}


def _track_types(file: Path) -> Facts:
    from msts.sound_places import read_track_types

    return {"types": list(map(_record, read_track_types(file)))}


def _road_cars(file: Path) -> Facts:
    from msts.road_cars import read_road_cars

    return {"lists": {name or "usual": [car.shape for car in cars] for name, cars in read_road_cars(file).items()}}


def _signal_config(file: Path) -> Facts:
    from msts.signal_config import read_signal_config

    config = read_signal_config(file)
    return {"types": sorted(config.types), "shapes": sorted(config.shapes), "script_files": config.script_files}


_DESCRIBERS = {
    ".trk": _route,
    "tsection.dat": _track_sections,
    ".tdb": _track_database,
    ".rdb": _track_database,
    ".pat": _path,
    ".w": _world,
    ".t": _terrain,
    ".s": _shape,
    ".sd": _shape_descriptor,
    ".ace": _texture,
    ".dds": _texture,
    ".con": _consist,
    ".wag": _vehicle,
    ".eng": _vehicle,
    ".act": _activity,
    ".srv": _service,
    ".trf": _traffic,
    ".timetable-or": _timetable,
    ".timetable_or": _timetable,
    ".timetablelist-or": _timetable,
    ".timetablelist_or": _timetable,
    ".cvf": _cab,
    ".sms": _sounds,
    ".wav": _wave,
    ".ws": _tile_sounds,
    "ttype.dat": _track_types,
    "carspawn.dat": _road_cars,
    "sigcfg.dat": _signal_config,
}
