"""Makes a route's `Plan` from its track database, its `sigcfg.dat` and its scripts.

Whatever is missing costs only itself: a head of unknown type is left out, so it stops no train, and a type without a
usable script follows the default rule.
"""

from collections.abc import Iterable
from pathlib import Path

import msgspec
import numpy as np

from common.cache import cached
from common.coordinates import tile_of
from common.errors import ContentError
from common.warnings_log import collecting, warn, warn_missing, warn_unusable
from msts.content import Content
from msts.lookup import files_in, find_file
from msts.route import Route, database_file
from msts.signal_config import SignalConfig, read_signal_config, signal_config_file
from msts.signal_script import Script, read_scripts
from msts.track_database import NodeKind, TrackDatabase, read_track_database
from msts.track_items import ItemKind, PostKind, SpeedPost
from msts.world import read_world, world_files
from simulator.signals.plan import Head, Plan, arrange
from simulator.signals.standard import TYPES, default_script, standard_scripts
from simulator.track.graph import NONE, Place
from simulator.track.layout import Layout, item_place, load_layout

_FEATURE_BITS = 0x3F0
_OWN_NUMBER = 0x10


@cached
def load_plan(content: Content, route: Route) -> Plan:
    file = database_file(content.route, route)
    if not file:
        return Plan()
    with collecting():  # Faults in the track are for whoever loads the layout to report.
        layout, database = load_layout(content, route), read_track_database(file)
    return survey_signals(content.route, layout, database, file)


def survey_signals(folder: Path, layout: Layout, database: TrackDatabase, file: Path) -> Plan:
    """`folder` is the route's, and `file` its track database."""
    items = database.items
    config = _load_config(folder) if items.signals else SignalConfig()
    config = msgspec.structs.replace(config, types=TYPES | config.types)
    heads = _place_heads(layout, database, config, file)
    scripts = _load_scripts(folder, config, {head.type for _, head in heads})
    if any(node.name == "hashead" for script in scripts.values() if script.body for node in script.body.walk()):
        masks = _fitted_masks(folder, layout, (place for place, _ in heads))
        heads = [(place, msgspec.structs.replace(head, fitted=masks.get(head.item, -1))) for place, head in heads]
    plan = arrange(layout.graph, config, scripts, heads)
    for item in np.flatnonzero(items.places["kind"] == ItemKind.LEVEL_CROSSING).tolist():
        if place := item_place(layout, items.places[item]):
            plan.crossings_on.setdefault(place.way, []).append((place.offset_m, item))
    plan.sign_texts.update({item: _sign_text(post) for item, post in items.speed_posts.items()})
    return plan


def _sign_text(post: SpeedPost) -> str:
    """P or F marks a limit that is only for passenger or only for freight trains."""
    if post.flags & _OWN_NUMBER:
        return f"{post.number:g}"
    if post.kind == PostKind.RESUME:
        return ""
    applies = post.applies_to(freight=False), post.applies_to(freight=True)
    mark = {(True, False): "P", (False, True): "F"}.get(applies, "") if post.kind != PostKind.MILEPOST else ""
    return f"{mark}{post.value:g}"


def _load_config(folder: Path) -> SignalConfig:
    file = signal_config_file(folder)
    try:
        return read_signal_config(file) if file else SignalConfig()
    except ContentError as error:
        warn_unusable(error, "running without the signals that it describes")
        return SignalConfig()


def _place_heads(layout: Layout, database: TrackDatabase, config: SignalConfig, file: Path) -> list[tuple[Place, Head]]:
    nodes, heads = database.nodes, []
    is_junction = nodes["kind"] == NodeKind.JUNCTION
    junction_of_node = np.cumsum(is_junction) - 1
    for item, head in database.items.signals.items():
        place = item_place(layout, database.items.places[item])
        if place and head.signal_type.lower() in config.types:
            node, leg = head.links[0] if head.links else (0, 0)
            is_linked = 0 < node < len(nodes) and is_junction[node] and leg in (0, 1)
            link = (int(junction_of_node[node]), int(nodes["pins"][node, 1 + leg])) if is_linked else (NONE, NONE)
            facing = place if head.faces_forward else layout.graph.turned(place)
            heads.append((facing, Head(item, head.signal_type.lower(), head.flags & _FEATURE_BITS, link)))
        elif place and config.file:
            warn(file, f"sigcfg.dat has no signal type {head.signal_type}; leaving such signals out")
        elif place:
            warn_missing("A usable sigcfg.dat", "running without the route's signals", used_by=file)
    return heads


def _load_scripts(folder: Path, config: SignalConfig, used: set[str]) -> dict[str, Script]:
    """By the name of the type."""
    for program in files_in(folder, "Script/Signal", ".cs")[:1]:
        warn(program, "signal scripts in C# are not run; using the route's other scripts, or the default rule")
    written: dict[str, Script] = {}
    for name in config.script_files:
        written = _read_script_file(Path(config.file), name) | written
    written = standard_scripts() | written
    scripts = {}
    for name in sorted(used):
        signal_type = config.types[name]
        script = written.get(signal_type.script)
        if not script and len(signal_type.aspects) > 1:
            message = f"signal type {signal_type.name} has no script; it clears whenever the line ahead is clear"
            warn(config.file, message, signal_type.line)
        scripts[name] = script if script and script.body else default_script(signal_type, config.file)
    return scripts


def _read_script_file(config_file: Path, name: str) -> dict[str, Script]:
    try:
        if file := find_file(config_file.parent, name):
            return read_scripts(file)
        warn_missing(name, "its signals follow the default rule", used_by=config_file)
    except ContentError as error:
        warn_unusable(error, "its signals follow the default rule")
    return {}


def _fitted_masks(folder: Path, layout: Layout, places: Iterable[Place]) -> dict[int, int]:
    """By item id. A mast stands beside its track, so it may be on the tile next to it."""
    points_m = [layout.pose_at(place)[0] for place in places]
    tiles = {
        tile_of(x_m + east_m, z_m + north_m)
        for x_m, _, z_m in points_m
        for east_m in (-50, 50)
        for north_m in (-50, 50)
    }
    files, masks = world_files(folder), dict[int, int]()
    for tile in sorted(tiles & files.keys()):
        try:
            with collecting():
                masts = read_world(files[tile]).signals.values()
        except ContentError:
            continue  # Whoever draws the tile reports it.
        masks |= {item: mast.fitted for mast in masts for _, item in mast.heads}
    return masks
