"""Writes activities and timetables for the demo's track, in the syntax of real files, and starts them."""

import msgspec

from msts.activity import Service, write_service
from msts.activity_events import point_values
from msts.block_writer import block
from msts.lookup import forget_listings
from msts.path import read_path, write_path
from run.start import StartOptions, resolve_start
from simulator.track.stretch import Stretch
from tests.msts.texts import saved

ALDERMERE_SIDING, ALDERMERE, HIGH_RIGG, BIRCHGARTH, BIRCHGARTH_LOOP, KIRKFELL = 0, 2, 4, 6, 8, 16
"""Track items."""
TEN = 36_000


def stop(item, arrival_s, departure_s=None):
    return f"ArrivalTime ( {arrival_s} ) DepartTime ( {departure_s or arrival_s} ) PlatformStartID ( {item} )\n"


def event(number, kind, fields="", outcomes="", level=1):
    category = kind if kind in ("Time", "Location") else "Action"
    head = f"EventCategory{category} ( EventType{kind} ( ) ID ( {number} ) Activation_Level ( {level} )"
    return f"{head} Name ( e{number} ) Outcomes ( {outcomes} ) {fields} )\n"


def says(text):
    return f'DisplayMessage ( "{text}" )'


class Line:
    def __init__(self, route):
        self.route = route

    def start(self, **options):
        return resolve_start(StartOptions(str(self.route), **options))

    def service(self, name, consist="footplate_unit", path="outward", **fields):
        write_service(self.route / "SERVICES" / f"{name}.srv", Service(name=name, consist=consist, path=path, **fields))

    def activity(self, stops="", events="", more="", header="StartTime ( 10 0 0 )", train="footplate_unit", **options):
        self.service("player", train)
        player = f"Player_Service_Definition ( player Player_Traffic_Definition ( 0\n{stops}) )"
        body = f"Tr_Activity_File ( {player}\nEvents (\n{events})\n{more} )"
        saved(self.route / "ACTIVITIES" / "a.act", f"Tr_Activity ( Tr_Activity_Header ( {header} )\n{body} )")
        return self.start(activity="a", **options)

    def timetable(self, text, **options):
        file = saved(self.route / "ACTIVITIES" / "OpenRails" / "day.timetable-or", "")
        file.write_text(text)
        return self.start(timetable="day", **options)

    def path_with_wait(self, name, value):
        """From Kirkfell, with a waiting point just outside it."""
        path = read_path(self.route / "PATHS/homeward.pat")
        nodes = (*path.nodes[:2], msgspec.structs.replace(path.nodes[2], wait=value), *path.nodes[3:])
        write_path(self.route / "PATHS" / f"{name}.pat", msgspec.structs.replace(path, nodes=nodes))
        forget_listings()

    def point(self, name, along_m, aside_m=0.0, *more):
        """A block such as `Location ( tileX tileZ x z … )`, that far along the main line from its buffers."""
        scenario = self.start(path="outward").scenario
        point_m, ahead = Stretch(scenario.layout, scenario.legs[0].ways, 0.0).points_at(along_m)
        return block(name, point_values((point_m[0] + aside_m * ahead[2], point_m[2] - aside_m * ahead[0])), *more)

    def wagons(self, along_m, count=2, number=32_768, direction=1):
        cars = " ".join(f"Wagon ( WagonData ( van footplate_wagons ) UiD ( {uid} ) )" for uid in range(count))
        place = f"Direction ( {direction} ) ID ( {number} ) {self.point('Tile', along_m)}"
        return f'ActivityObject ( ObjectType ( WagonsList ) Train_Config ( TrainCfg ( "" {cars} ) ) {place} )\n'
