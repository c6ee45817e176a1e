"""What is fuzzed: for each kind of file, an intact one, how it is changed, and what the game does with it.

A target's `use` goes as far as the file's contents do: into the simulator, the scenery, a cab or the sound.
"""

import contextlib
import functools
import io
import os
import shutil
import zipfile
from pathlib import Path
from types import SimpleNamespace

import msgspec
import numpy as np
from PIL import Image

from common import careers, settings
from common.cache import cached
from common.conditions import Season, Weather
from common.coordinates import tile_of
from common.errors import FatalError
from common.folders import cache_folder
from common.service_plans import Order
from demo.install import demo_folder
from menu.planning import _last_order
from msts import catalog
from msts.consist import skim_consist
from msts.container import write_binary
from msts.lookup import files_in, find_file
from msts.path import read_path
from msts.sound_waves import Wave, read_wave, write_wave
from msts.terrain import read_terrain
from msts.tile_names import terrain_files, tile_name
from msts.world import read_world, world_files, world_name
from run.airlines.career import run_career
from run.checking import track
from run.inspection import facts_of
from run.planning.boards import plan_boards
from run.remote.address import Address, read_address
from run.saving import open_start
from run.start import StartOptions, named_route
from run.travel.journeys import Request, run_journeys
from simulator.airline.career import after_drive
from simulator.airline.core.weights import BRED_FILE, read_weights
from simulator.passengers.custom import custom_file, read_custom
from simulator.planner.boards.board import EXAMPLE, read_board
from simulator.planner.boards.hex_map import HexMap
from simulator.planner.core.coarse import CoarseGraph
from tests.fuzz import answers, looking, mutations, saves
from tests.fuzz.harness import Target
from tests.fuzz.playing import forget_land, play
from tests.msts import shapes, texts
from tests.msts.test_track_profile import XML
from tests.run.test_journeys import FEED
from viewer3d.roles.keyboard import Keyboard
from viewer3d.roles.keys import KeyNames
from viewer3d.scenery import distant, jobs
from viewer3d.scenery.land import Setting
from viewer3d.scenery.objects import ShapeUse
from viewer3d.scenery.textures import TextureUse, load_texture
from viewer3d.signals.skeleton import read_skeleton
from viewer3d.sound.clips import Clip
from viewer3d.trains.loading import load_vehicle

_CAREER = Path(__file__).parents[1] / "run" / "career_1.json"
_TOWNS = 'busy_percent = 150\n[stations."Ashby Mill"]\npopulation = 4000\ntown = "A"\nbulk_percent = 50\n'
_PLAN = '{"version": 1, "demand": [900, 90, 50, 40, 30], "fares": {"a": 5}, "berths": [["a", [1, 2, 3], [4, 5, 6]]]}'
_TILE_SOUNDS = """Tr_Worldsoundfile ( Soundsource ( Position ( 1 2 3 ) FileName ( footplate_town.sms ) )
    Soundregion ( Position ( 1 2 3 ) SoundregionRoty ( 1 ) SoundregionTrackType ( 1 ) ) )"""
_TRACK_TYPES = '2 TrackType ( "a" "footplate_track.sms" "footplate_track.sms" ) TrackType ( "b" "x.sms" "y.sms" )'


def chosen(wanted, folder):
    """Those whose names start with any of `wanted`. With none, all but `look` and `real`."""
    made = {}
    if not wanted or not all(name.startswith("real") for name in wanted):
        install = _copied(demo_folder(), folder / "demo")
        played = _running(install) | _scenery(install) | _trains(install)
        made |= played | _our_own(install) | saves.targets() | answers.targets(folder)
        made |= looking.targets(install, played) if wanted else {}
    if any(name.startswith("real") for name in wanted):
        made |= _real(_copied(Path(os.environ["FOOTPLATE_TEST_CONTENT"]), folder / "real"))
    return [(name, made[name]) for start in wanted or [""] for name in made if name.startswith(start)]


def _copied(install, copy):
    """Without textures, which have stand-ins, except a flat cab's by day."""

    def left_out(folder, names):
        is_cab = Path(folder).name.lower() == "cabview"
        return [name for name in names if name.lower().endswith(".ace") and not is_cab]

    shutil.copytree(install, copy, ignore=left_out, copy_function=shutil.copyfile)
    for folder, _, _ in os.walk(copy):
        Path(folder).chmod(0o755)
    return copy


def _text(text):
    return text.encode


def _game(route, *, redo=(), listen=False, eye_m=None, **start):
    def use():
        if redo:
            forget_land()
        options = StartOptions(route=str(route), **{"living_world": False} | start)
        play(options, redo=redo, listen=listen, eye_m=eye_m)

    return use


def _with(*uses):
    """Each in turn, even if an earlier one refuses the file."""

    def use():
        for each in uses[:-1]:
            with contextlib.suppress(FatalError):
                each()
        uses[-1]()

    return use


def _setting(route):
    return Setting(*named_route(str(route)), Season.SUMMER, Weather.CLEAR)


def _running(install):
    lakes, vale = install / "ROUTES/LAKES", install / "ROUTES/VALE"
    morning = _game(lakes, activity="1_morning", living_world=True)
    all_day, timetable = _game(vale, timetable="all_day"), catalog.timetable_files(vale)[0]
    express = _game(vale, activity="1_tutorial")
    signals = _with(lambda: list(track.check_signals(vale / "VALE.tdb", named_route(str(vale))[0])), express)
    laid = _game(lakes, activity="1_morning", living_world=True, redo=("load_scenery",))
    return {
        "route": Target(lakes / "LAKES.trk", _with(lambda: catalog.routes([lakes]), laid)),
        "track": Target(lakes / "LAKES.tdb", laid),
        "track.signalled": Target(
            vale / "VALE.tdb", _game(vale, origin="Ashby Mill", destination="Elmstead yard 1", living_world=True)
        ),
        "sections.route": Target(lakes / "tsection.dat", laid),
        "sections.global": Target(install / "GLOBAL/tsection.dat", laid),
        "path": Target(lakes / "PATHS/outward.pat", morning),
        "path.shunting": Target(vale / "PATHS/shunting.pat", _game(vale, activity="4_shunting")),
        "activity": Target(lakes / "ACTIVITIES/1_morning.act", morning),
        "activity.shunting": Target(vale / "ACTIVITIES/4_shunting.act", _game(vale, activity="4_shunting")),
        "service": Target(lakes / "SERVICES/1_morning.srv", morning),
        "service.traffic": Target(lakes / "SERVICES/1_morning_traffic.srv", morning),
        "traffic": Target(lakes / "TRAFFIC/1_morning.trf", morning),
        "timetable": Target(timetable, all_day, mutate=mutations.table),
        "timetable.list": Target(
            timetable.with_name("days.timetablelist-or"),
            lambda: catalog.timetables(vale),
            _text(f"#Days\n{timetable.name}\nother.timetable-or\n"),
            mutations.table,
        ),
        "plan": Target(
            timetable.with_suffix(".footplate-plan"),
            _game(vale, timetable="all_day", living_world=True),
            _text(_PLAN),
            mutations.json_file,
        ),
        "towns": Target(
            vale / "passengers.toml",
            _game(vale, activity="1_tutorial", living_world=True),
            _text(_TOWNS),
            mutations.text,
        ),
        "signals.types": Target(
            vale / "sigcfg.dat", _with(signals, _game(vale, activity="1_tutorial", redo=("load_scenery",)))
        ),
        "signals.scripts": Target(vale / "sigscr.dat", signals),
    }


def _scenery(install):
    lakes, vale = install / "ROUTES/LAKES", install / "ROUTES/VALE"
    at_start = tile_of(*open_start(StartOptions(str(lakes), "1_morning")).scenario.position_m[::2])
    busy, world = max(
        ((file, read_world(file)) for file in sorted(world_files(vale).values(), key=os.path.getsize)[-8:]),
        key=lambda each: (bool(each[1].car_spawners), len(set(each[1].objects["kind"]))),
    )
    eye_m = world.objects["position_m"][min(world.level_crossings or world.car_spawners)] + (0, 3, -30)
    roadside = _game(vale, activity="1_tutorial", redo=("load_scenery",), eye_m=eye_m)
    ground = terrain_files(lakes)
    terrain = next(file for file in ground.values() if file.stem == tile_name(at_start))
    square, hills = min(terrain_files(lakes, "LO_TILES").items())
    dressed = _game(lakes, activity="1_morning", redo=("load_scenery",))
    listening = _game(lakes, activity="1_morning", listen=True)

    def on_land(job, place):
        return _with(forget_land, lambda: job(_setting(lakes), place))

    def swept():
        forget_land()
        jobs.load_scenery(_setting(lakes), at_start, frozenset())

    def binary_world():
        write_binary(file := install / "binary.w", "w0", texts.binary_world())
        return file.read_bytes()

    profile = functools.cache((install / "GLOBAL/TrackProfiles/TrProfile.stf").read_bytes)
    sounds = (lakes / "WORLD" / world_name(at_start)).with_suffix(".ws")
    return {
        "world": Target(lakes / "WORLD" / world_name(at_start), dressed),
        "world.busy": Target(busy, roadside),
        "world.varied": Target(lakes / "WORLD" / world_name(at_start), dressed, _text(texts.WORLD)),
        "world.binary": Target(lakes / "WORLD" / world_name(at_start), dressed, binary_world),
        "roads": Target(vale / "VALE.rdb", roadside),
        "roads.cars": Target(vale / "carspawn.dat", roadside),
        "profile": Target(lakes / "TrackProfiles/TrProfile.stf", swept, profile),
        "profile.xml": Target(lakes / "TrackProfiles/TrProfile.xml", swept, _text(XML), mutations.text),
        "terrain": Target(terrain, _with(lambda: read_terrain(terrain), on_land(jobs.load_ground, at_start), swept)),
        "terrain.heights": Target(
            terrain.with_name(f"{terrain.stem}_y.raw"), on_land(jobs.load_ground, at_start), mutate=mutations.raw
        ),
        "terrain.holes": Target(
            terrain.with_name(f"{terrain.stem}_f.raw"),
            on_land(jobs.load_ground, at_start),
            lambda: bytes(terrain.with_name(f"{terrain.stem}_y.raw").stat().st_size // 2),
            mutations.raw,
        ),
        "terrain.distant": Target(hills, on_land(distant.load_distant, square)),
        "sound.places": Target(sounds, listening, _text(_TILE_SOUNDS)),
        "sound.track": Target(lakes / "ttype.dat", listening, _text(_TRACK_TYPES)),
    }


def _shape(file, route, seed=None, named=None, weight=3):
    setting, shape = functools.cache(lambda: _setting(route)), named or file

    def use():
        jobs.load_shapes(setting(), [ShapeUse(str(shape), is_track=False)])
        load_vehicle(setting(), str(shape), "")

    return Target(file, _with(lambda: read_skeleton(shape), lambda: facts_of(file), use), seed, weight=weight)


def _texture(file, seed, mutate=mutations.content):
    def use():
        stand_in = str(next((demo_folder() / "GLOBAL/TEXTURES").glob("*.ace")))
        for with_alpha, is_cut_out in ((False, False), (True, False), (True, True)):
            load_texture(TextureUse(str(file), with_alpha, stand_in, is_cut_out)).rgba()

    return Target(file, use, functools.cache(seed), mutate, weight=2)


def _dds(**options):
    Image.radial_gradient("L").resize((32, 32)).convert("RGBA").save(stream := io.BytesIO(), "DDS", **options)
    return stream.getvalue()


def _wave(file):
    def with_markers():
        write_wave(file, Wave(np.sin(np.arange(60, dtype=np.float32))[:, None], 8000, (10, 40)))
        return file.read_bytes()

    def new_buffer(samples, rate_hz):
        assert len(samples) and samples.shape[1] <= 2 and np.isfinite(samples).all()
        return 1

    def use():
        clip = Clip(SimpleNamespace(new_buffer=new_buffer), read_wave(file), mono=False)
        assert clip.whole and all(clip.attack_and_loop(clip.loop(between_cues=each)) for each in (False, True))

    return Target(file, use, functools.cache(with_markers), mutations.raw, 10)


def _vehicle(file, route, consist):
    redo = "cab_sources", "load_vehicle"
    game = functools.partial(
        play, StartOptions(str(route), consist=consist, living_world=False), redo=redo, listen=True
    )
    return Target(file, _with(lambda: facts_of(file), game))


def _trains(install):
    lakes, stock_ = install / "ROUTES/LAKES", install / "TRAINS/TRAINSET"
    diesel, consist = stock_ / "footplate_diesel", install / "TRAINS/CONSISTS/footplate_mixed.con"
    light = functools.partial(play, StartOptions(str(lakes), consist="footplate_light", living_world=False))
    steam = functools.partial(play, StartOptions(str(lakes), consist="footplate_steam", living_world=False))
    smallest = min((demo_folder() / "GLOBAL/TEXTURES").glob("*.ace"), key=lambda file: file.stat().st_size)
    return {
        "consist": Target(consist, _with(lambda: skim_consist(consist), _game(lakes, consist=consist.stem))),
        "vehicle.diesel": _vehicle(diesel / "diesel.eng", lakes, "footplate_light"),
        "vehicle.steam": _vehicle(stock_ / "footplate_steam/steam.eng", lakes, "footplate_steam"),
        "vehicle.electric": _vehicle(stock_ / "footplate_unit/motor.eng", lakes, "footplate_unit"),
        "vehicle.coach": _vehicle(stock_ / "footplate_coach/coach.wag", lakes, "footplate_passenger"),
        "cab": Target(diesel / "CABVIEW/cab.cvf", lambda: light(redo=("cab_sources", "load_panel"))),
        "cab.solid": Target(diesel / "CABVIEW3D/cab.cvf", lambda: light(redo=("cab_sources",), solid_cab=True)),
        "cab.solid.shape": Target(
            diesel / "CABVIEW3D/cab.s", lambda: light(redo=("cab_sources", "load_solid"), solid_cab=True)
        ),
        "cab.steam": Target(
            stock_ / "footplate_steam/CABVIEW/cab.cvf", lambda: steam(redo=("cab_sources", "load_panel"))
        ),
        "shape": _shape(stock_ / "footplate_steam/tender.s", lakes, weight=1),
        "shape.text": _shape(lakes / "SHAPES/text.s", lakes, _text(shapes.WAGON)),
        "shape.descriptor": _shape(
            stock_ / "footplate_steam/tender.sd", lakes, named=stock_ / "footplate_steam/tender.s", weight=1
        ),
        "texture.ace": _texture(lakes / "TEXTURES/a.ace", smallest.read_bytes),
        "texture.dds": _texture(lakes / "TEXTURES/a.dds", _dds, mutations.raw),
        "texture.dxt": _texture(lakes / "TEXTURES/b.dds", lambda: _dds(pixel_format="DXT5"), mutations.raw),
        "sound": Target(install / "SOUND/footplate_diesel_eng.sms", lambda: light(listen=True)),
        "sound.wave": _wave(install / "SOUND/a.wav"),
    }


def _quietly(function, *arguments):
    with contextlib.redirect_stdout(io.StringIO()):
        function(*arguments)


def _zipped(files):
    with zipfile.ZipFile(stream := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return stream.getvalue()


def _feed(file, seed, weight=3):
    def use():
        for whole_day in (False, True):
            _quietly(run_journeys, Request(str(file), whole_day=whole_day, travellers=200), None, None, True)

    return Target(file, use, seed, mutations.zipped_tables, weight)


def _board(file, seed):
    return Target(file, lambda: _quietly(plan_boards, [file], 0.2, None, False), seed, mutations.json_file, 3)


def _our_own(install):
    lakes, graph = install / "ROUTES/LAKES", install / "graph.json"
    chosen = settings.Settings(content_folders=(str(install),), keys={"throttle.up": ("K",)})

    def use_settings():
        stored = settings.load_settings()
        Keyboard(stored.keys), KeyNames(stored.keys), catalog.routes(stored.content_roots)
        settings.change_settings(volume=0.5)

    def use_career():
        careers.list_careers()
        _quietly(run_career, "Sample", None, False, 1, 0, False)
        play(options := StartOptions(career="Sample", activity="1_morning"))
        start = open_start(options)
        after_drive(start.career, start.content, start.route, None, {})

    def coarse_graph():
        HexMap(read_board(EXAMPLE).hexes).graph.save(graph)
        return graph.read_bytes()

    def use_graph():
        board = read_board(EXAMPLE)
        HexMap(board.hexes, CoarseGraph.load(graph)).best_runs(board.company, board.trains, board.bonuses, seconds=0.2)

    def recall():
        assert cached(read_path)(lakes / "PATHS/outward.pat") == read_path(lakes / "PATHS/outward.pat")

    before = set((cache_folder() / "content").glob("*"))
    recall()
    (entry,) = set((cache_folder() / "content").glob("*")) - before
    as_json = mutations.json_file
    return {
        "feed": _feed(install / "feed.zip", lambda: _zipped(FEED)),
        "board": _board(install / "board.json", EXAMPLE.read_bytes),
        "board.graph": Target(graph, use_graph, functools.cache(coarse_graph), as_json, 3),
        "settings": Target(settings.settings_file(), use_settings, lambda: msgspec.json.encode(chosen), as_json, 10),
        "career": Target(careers.career_file("Sample"), use_career, _CAREER.read_bytes, as_json),
        "custom": Target(
            custom_file(lakes), lambda: read_custom(lakes), _text('{"version": 1, "custom": {"A": 0.5}}'), as_json, 10
        ),
        "weights": Target(
            install / "weights.json", lambda: read_weights(install / "weights.json"), BRED_FILE.read_bytes, as_json, 10
        ),
        "order": Target(
            install / "Last order.json", lambda: _last_order(install), lambda: msgspec.json.encode(Order()), as_json, 10
        ),
        "address": Target(
            install / "address.txt",
            lambda: read_address((install / "address.txt").read_text("utf-8", "replace")),
            _text(Address("127.0.0.1", 4000, "a" * 22, "b" * 43).url),
            mutations.text,
            10,
        ),
        "cache": Target(entry, recall, mutate=mutations.raw, weight=10),
    }


def _real(install):
    roztocze, lalek, stjlc = (install / "ROUTES" / name for name in ("Roztocze", "lalek TD", "stjlc"))
    stock_, yard = install / "TRAINS/TRAINSET", StartOptions(str(stjlc), path="path51", consist="CF7-SF")
    in_yard = tile_of(*open_start(yard).scenario.position_m[::2])
    activity = files_in(lalek, "ACTIVITIES", ".act")[0]
    played = _game(lalek, activity=activity.name)
    shapes_ = sorted(files_in(stjlc, "SHAPES", ".s"), key=lambda file: file.stat().st_size)
    texture = min(
        Path(os.environ["FOOTPLATE_TEST_CONTENT"]).glob("ROUTES/Roztocze/TEXTURES/*.ace"), key=os.path.getsize
    )
    velaro = functools.partial(play, StartOptions(str(lalek), consist="Velaro Single", living_world=False))
    return {
        "real.track": Target(lalek / "lalek TD.tdb", played),
        "real.activity": Target(activity, played),
        "real.signals.types": Target(find_file(lalek, "OpenRails/sigcfg.dat") or lalek / "sigcfg.dat", played),
        "real.signals.scripts": Target(stjlc / "sigscr.dat", lambda: play(yard)),
        "real.timetable": Target(
            file := catalog.timetable_files(roztocze)[0], lambda: facts_of(file), mutate=mutations.table, weight=3
        ),
        "real.world": Target(world_files(stjlc)[in_yard], lambda: play(yard, redo=("load_scenery",))),
        "real.shape": _shape(shapes_[len(shapes_) // 2], stjlc),
        "real.shape.vehicle": _shape(stock_ / "gp9at/gp9at.s", stjlc, weight=1),
        "real.texture": _texture(install / "a.ace", texture.read_bytes),
        "real.diesel": _vehicle(stock_ / "CF7-SF/CF7-SF.eng", lalek, "CF7-SF"),
        "real.cab": Target(stock_ / "Velaro/Cabview/ice3.cvf", lambda: velaro(redo=("cab_sources", "load_panel"))),
        "real.sound": Target(min((stock_ / "Velaro/sound").glob("*.sms")), lambda: velaro(listen=True)),
    }
