"""Writes the paths, the day's timetable, and the activities with their services, traffic and events."""

import csv
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from demo import standins
from demo.folder import prepared
from demo.route import plan
from demo.route.paths import Journey, journey_of
from demo.route.survey import PLATFORM_M, Survey
from demo.route.track_files import berth_item
from msts.activity import Activity, LooseConsist, Service, write_activity, write_service
from msts.activity_events import CARS_PER_CONSIST, Event, EventKind, Outcomes
from msts.consist import Consist, ConsistCar
from msts.path import write_path
from msts.traffic import BookedStop, TrafficTrain, write_traffic

_BOOKED_DWELL_S = 30.0
_HINT_S, _HINT_RADIUS_M = 14.0, 25.0
_MOST_BOARDING = 6
_SHUNTING_MINUTES = 20
_UNBOOKED_MINUTES = 20
"""How long a service with no calls is taken to be about."""
_FIRST_LOOSE_ID = 32_768
_WAGONS_FROM_ENTRANCE_M = 25.0
_WAGON_FOLDER = PurePosixPath(standins.VEHICLES["van"]).parent.name


class Timetabler:
    def __init__(self, route: Path, described: plan.Plan, survey: Survey) -> None:
        self._route, self._plan, self._survey = route, described, survey
        self._journeys: dict[str, Journey] = {path.file: journey_of(survey, path) for path in described.paths}

    def write(self) -> None:
        for file, journey in self._journeys.items():
            write_path(prepared(self._route / "PATHS" / f"{file}.pat"), journey.train_path())
        for service in self._plan.services:
            self._write_service(_file_of(service), self._title(service), service.consist, service.path)
        for outing in self._plan.outings:
            self._write_outing(outing)
        if self._plan.services:
            table = prepared(self._route / "ACTIVITIES" / "OpenRails" / "all_day.timetable-or")
            with table.open("w", encoding="utf-8", newline="") as sheet:
                csv.writer(sheet, delimiter=";").writerows(self._timetable())

    def _title(self, service: plan.Service) -> str:
        return f"{service.name} to {self._journeys[service.path].destination}"

    def _write_service(self, file: str, name: str, consist: str, path: str) -> Service:
        service = Service(name=name, consist=consist, path=path, efficiency=1.0)
        write_service(prepared(self._route / "SERVICES" / f"{file}.srv"), service)
        return service

    def _timetable(self) -> Iterator[list[str]]:
        """A column for each train, in order of starting, and a row for each station."""
        trains = [(_seconds(hour, each.minute), each) for each in self._plan.services for hour in each.hours]
        trains.sort(key=lambda train: train[0])
        yield ["", "#comment", *(f"{_clock(start_s)} {self._title(service)}" for start_s, service in trains)]
        yield ["#comment", f"{self._plan.name}, all day"]
        yield ["#path", "", *(service.path for _, service in trains)]
        yield ["#consist", "", *(service.consist for _, service in trains)]
        yield ["#start", "", *(_clock(start_s - 60 * service.stands_minutes) for start_s, service in trains)]
        columns = [self._cells(*train) for train in trains]
        for station in self._survey.stations:
            yield [station.name, "", *(cells.get(station.name, "") for cells in columns)]

    def _cells(self, start_s: int, service: plan.Service) -> dict[str, str]:
        """By station."""
        due_s = {station: start_s + 60 * minutes for station, minutes in service.calls}
        cells = {station: f"{_clock(at_s)}-{_clock(at_s + _BOOKED_DWELL_S)}" for station, at_s in due_s.items()}
        return cells | {self._journeys[service.path].origin: _clock(start_s)} if cells else {}

    def _write_outing(self, outing: plan.Outing) -> None:
        start_s = _seconds(*outing.start)
        duration_s = round(60 * (outing.calls[-1][1] if outing.calls else _SHUNTING_MINUTES))
        cuts = enumerate((*outing.wagons, *self._plan.stabled), _FIRST_LOOSE_ID)
        loose = tuple(self._loose(number, wagons) for number, wagons in cuts)
        traffic = (*self._extras(outing, start_s), *self._services_round(outing, start_s, duration_s))
        if traffic:
            write_traffic(prepared(self._route / "TRAFFIC" / f"{outing.file}.trf"), traffic)
        activity = Activity(
            name=outing.name,
            service=outing.file,
            route_id=self._plan.folder,
            description=outing.description,
            briefing=self._briefing(outing),
            start_time_s=start_s,
            season=outing.season,
            weather=outing.weather,
            duration_s=duration_s,
            stops=self._stops(outing.path, outing.calls, start_s),
            traffic_name=outing.file,
            traffic=traffic,
            events=(
                *self._tasks(outing, loose[: len(outing.wagons)]),
                *self._hints(outing, first_id=len(outing.wagons) + 1),
            ),
            loose=loose,
            passengers=self._boarding(),
        )
        service = self._write_service(outing.file, outing.name, outing.consist, outing.path)
        write_activity(prepared(self._route / "ACTIVITIES" / f"{outing.file}.act"), activity, service)

    def _boarding(self) -> dict[int, int]:
        """A crowd would hold every short train past its time, so an activity has no more than can board in its stop."""
        platforms = (
            berth for berth in self._survey.berths if berth.station and berth.station.passengers > _MOST_BOARDING
        )
        return {berth_item(self._survey, berth.name): _MOST_BOARDING for berth in platforms if self._plan.services}

    def _briefing(self, outing: plan.Outing) -> str:
        if not outing.calls:
            return outing.advice
        journey, on_the_way = self._journeys[outing.path], [station for station, _ in outing.calls[:-1]]
        listed = " and ".join(filter(None, [", ".join(on_the_way[:-1]), *on_the_way[-1:]]))
        calling = f", calling at {listed}" if listed else ""
        return f"Drive from {journey.origin} to {journey.destination}{calling}. {outing.advice}"

    def _stops(self, path: str, calls: plan.Calls, start_s: float) -> tuple[BookedStop, ...]:
        stops = []
        for station, minutes in calls:
            item = berth_item(self._survey, self._journeys[path].platform_at(self._survey, station).name)
            stops.append(BookedStop(item, start_s + 60 * minutes, start_s + 60 * minutes + _BOOKED_DWELL_S))
        return tuple(stops)

    def _extras(self, outing: plan.Outing, start_s: int) -> Iterator[TrafficTrain]:
        if extra := outing.meets:
            file, title = f"{outing.file}_traffic", f"The train to {self._journeys[extra.path].destination}"
            self._write_service(file, title, extra.consist, extra.path)
            yield TrafficTrain(file, round(start_s + 60 * extra.minutes))

    def _services_round(self, outing: plan.Outing, start_s: int, duration_s: int) -> Iterator[TrafficTrain]:
        """Those that are running at some time during the outing, or soon after in case it runs late."""
        for service in self._plan.services:
            takes_s = 60 * (service.calls[-1][1] if service.calls else _UNBOOKED_MINUTES)
            origin = self._journeys[service.path].origin
            calls = ((origin, -_BOOKED_DWELL_S / 60), *service.calls) if service.calls else ()
            for at_s in (_seconds(hour, service.minute) for hour in service.hours):
                is_the_players = (at_s, origin) == (start_s, self._journeys[outing.path].origin)
                if start_s - takes_s < at_s < start_s + 1.3 * duration_s and not is_the_players:
                    appears_s = at_s - 60 * service.stands_minutes
                    yield TrafficTrain(_file_of(service), appears_s, self._stops(service.path, calls, at_s))

    def _loose(self, number: int, wagons: plan.Wagons) -> LooseConsist:
        siding = self._survey.berth(wagons.siding)
        first = siding.edge.pose_at(siding.from_m + _WAGONS_FROM_ENTRANCE_M)
        cars = tuple(ConsistCar(kind, _WAGON_FOLDER, False, False, uid) for uid, kind in enumerate(wagons.kinds))
        return LooseConsist(number, Consist(f"Wagons in {siding.name}", cars), (first.x, first.z), True)

    def _tasks(self, outing: plan.Outing, loose: tuple[LooseConsist, ...]) -> Iterator[Event]:
        success = Outcomes(success=True)
        if not loose:
            yield Event(id=0, kind=EventKind.ALL_STOPS, name="The end of the line", outcomes=success)
            return
        cuts = [tuple(each.id * CARS_PER_CONSIST + car.uid for car in each.consist.cars) for each in loose]
        for number, (wagons, cars) in enumerate(zip(outing.wagons, cuts, strict=True), 1):
            task, outcomes = f"Couple to the wagons in {wagons.siding}", Outcomes(message=wagons.message)
            kind = EventKind.PICK_UP_WAGONS
            yield Event(id=number, kind=kind, name=task, task=task, cars=cars, outcomes=outcomes, show_s=_HINT_S)
        siding = self._journeys[outing.path].destination
        task, item, cars = f"Leave them all in {siding}", berth_item(self._survey, siding), sum(cuts, ())
        yield Event(id=0, kind=EventKind.DROP_OFF_WAGONS, name=task, task=task, cars=cars, item=item, outcomes=success)

    def _hints(self, outing: plan.Outing, first_id: int) -> Iterator[Event]:
        for number, hint in enumerate(outing.hints, first_id):
            place = self._survey.locate(plan.Spot(hint.km, 0))
            yield Event(
                id=number,
                kind=EventKind.LOCATION,
                name=hint.title,
                outcomes=Outcomes(message=hint.text),
                point_m=(place.x, place.z),
                radius_m=PLATFORM_M if hint.is_at_a_stand else _HINT_RADIUS_M,
                on_stop=hint.is_at_a_stand,
                show_s=_HINT_S,
            )


def _file_of(service: plan.Service) -> str:
    return f"{service.name.lower()}_{service.path}"


def _seconds(hour: int, minute: int) -> int:
    return 3600 * hour + 60 * minute


def _clock(time_s: float) -> str:
    minutes, seconds = divmod(round(time_s), 60)
    return "{:02}:{:02}".format(*divmod(minutes, 60)) + (f":{seconds:02}" if seconds else "")
