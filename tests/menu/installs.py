"""Builds small installs, with just enough in them to be listed."""

from common.conditions import Weather
from msts.activity import Activity, Service, write_activity, write_service
from msts.consist import Consist, ConsistCar, write_consist
from msts.path import PathNode, TrainPath, write_path
from msts.route import Route, write_route
from msts.traffic import TrafficTrain


def add_route(folder, name, description=""):
    write_route(folder / "r.trk", Route(route_id="r", name=name, database_name="r", description=description))
    return folder


def add_path(route, file, name, start="Alder", end="Birch", for_player=True):
    nodes = PathNode((0, 0, 0), next_main=1), PathNode((0, 0, 100))
    write_path(route / "paths" / file, TrainPath(name, start, end, nodes, for_player))


def add_consist(folder, file, name, vehicles=("loco.eng", "van.wag")):
    cars = tuple(ConsistCar(vehicle[:-4], "stock", vehicle.endswith(".eng")) for vehicle in vehicles)
    write_consist(folder / file, Consist(name, cars))


def add_activity(route, file, name, consist, path, traffic=()):
    service = Service(name="local", consist=consist, path=path)
    write_service(route / "SERVICES" / "local.srv", service)
    for each in traffic:
        write_service(route / "SERVICES" / f"{each}.srv", Service(name=each, consist=each, path=path))
    others = {"traffic_name": "others", "traffic": tuple(TrafficTrain(each, 0) for each in traffic)} if traffic else {}
    write_activity(
        route / "Activities" / file,
        Activity(name=name, service="local", start_time_s=6 * 3600 + 30, weather=Weather.RAIN, **others),
        service,
    )
