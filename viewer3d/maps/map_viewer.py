"""The map, on the updater: what is chosen and followed, and what its keys and buttons do."""

from collections.abc import Callable
from functools import partial

import numpy as np

from common.arrays import F64
from simulator.snapshot import Snapshot
from viewer3d.flat.seam import Desk, Hands
from viewer3d.flat.search import Search
from viewer3d.maps import picture
from viewer3d.maps.atlas import Atlas, Kind, Thing
from viewer3d.maps.describing import Account, Describer, entries
from viewer3d.maps.layers import CLOSE_FROM, Layers
from viewer3d.maps.news import News
from viewer3d.maps.picking import Picker
from viewer3d.maps.picture import Button, Card, MapPicture, Tip
from viewer3d.maps.steering import ZOOMS, Steering
from viewer3d.maps.traffic import Traffic
from viewer3d.maps.trains import TrainLooks
from viewer3d.roles.bindings import BINDINGS
from viewer3d.ui.box import Point
from viewer3d.ui.map import MapView

_RINGED = (Kind.TRAIN, Kind.SIGNAL, Kind.POINTS)
_SCALES = {Kind.TRAIN: 0.6, Kind.STATION: 1.4, Kind.PLATFORM: 1.5, Kind.SIDING: 1.5, Kind.SIGNAL: 2.0, Kind.POINTS: 2.0}
"""Points to the metre at which a thing that has been searched for is shown."""


class MapViewer:
    def __init__(self, desk: Desk) -> None:
        self._desk, self.atlas = desk, (atlas := Atlas(desk.scenario, desk.places, desk.roads()))
        self._layers = Layers(atlas, lambda pt_per_m: picture.scale_step(pt_per_m, desk.metric)[0])
        self._picker, self._describer = Picker(atlas, self._layers), Describer(desk, atlas, self._layers)
        self._news, self._search = News(desk, atlas, self._layers), Search("Station, train, siding or signal")
        self.view, self._painter = MapView(), MapView()
        self._steering = Steering(self.view, atlas.rails.lines.points_m)
        self.traffic: Traffic | None = None
        self._looks: TrainLooks | None = None
        self._own_m = np.zeros(2)
        self.chosen: Thing | None = None
        self.is_following = self._has_legend = self._has_crosshair = False
        self._hovered: tuple[object, Thing | None] = None, None
        """What it was found from, and what it is."""
        self._accounts: dict[Thing, Account] = {}
        self._pointer: Point | None = None
        self._works: dict[str, Callable[[], object]] = {
            "flat.fit": self._fit,
            "flat.enter": lambda: self._choose(self._pick(self.view.box_middle)),
            "map.train.next": partial(self._next_train, 1),
            "map.train.previous": partial(self._next_train, -1),
            "map.train.your_own": self._own_train,
            "map.follow": self._follow,
            "map.camera": lambda: self._send_camera(self.chosen, self.view.box_middle),
            "map.tower": lambda: desk.turn_to("tower", self._world_point(self.chosen, self.view.box_middle)),
            "map.legend": self._toggle_legend,
        }

    @property
    def is_typing(self) -> bool:
        return self._search.is_open

    def back(self) -> bool:
        if self._search.close():
            return True
        was_chosen = self.chosen is not None
        self._choose(None)
        return was_chosen

    def go_to(self, point_m: F64) -> None:
        self.is_following = False
        self.view.look_at(point_m[::2].copy(), _SCALES[Kind.STATION])

    def step(self, hands: Hands, snapshot: Snapshot, real_s: float) -> MapPicture:
        self.view.lay_in(hands.box)
        self._keep_up(snapshot, real_s)
        was_typing, is_on_search = self._search.is_open, self._search.covers(hands)
        if entry := self._search.hear(hands, lambda: list(entries(self.atlas, self.traffic))):
            assert isinstance(entry.key, Thing)
            self._show(entry.key)
        card = self._card(hands)
        button = next((each for each in _buttons(hands, card) if each.box.holds(hands.pointer)), None)
        if button and hands.click and button.id in ZOOMS:
            self._steering.zoom(2 * ZOOMS[button.id], hands.box.middle)
        elif button and hands.click:
            self._works[button.id]()
        own = hands._replace(keys=(), held=frozenset()) if was_typing or self._search.is_open else hands
        if is_on_search or button or (card and card.box.holds(hands.pointer)):
            own = own._replace(pointer=None, click=None, right_click=None)
        self._hear(own, real_s)
        if self.is_following and self.chosen:
            self.view.look_at(_pair(self._point_of(self.chosen)))
        shown = self._picture(hands, own.pointer, button)
        if not self._layers.are_new:
            self._news.go_on()
        return shown

    def _keep_up(self, snapshot: Snapshot, real_s: float) -> None:
        self._news.catch_up(snapshot, real_s)
        if (traffic := self._news.traffic) and traffic is not self.traffic:
            self.traffic, self._looks, self._accounts = traffic, TrainLooks(traffic), {}
        if self.traffic:
            self.traffic.move_to(snapshot.clock_s + snapshot.pending_s)
        if self.chosen and not self._exists(self.chosen):
            self._desk.say("That train has left the line")
            self._choose(None)
        self._own_m = snapshot.trains[snapshot.cab.train].bogie_position_m[snapshot.cab.car, 0, ::2]

    def _hear(self, hands: Hands, real_s: float) -> None:
        self._has_crosshair &= hands.pointer == self._pointer
        self._pointer = hands.pointer
        for id_ in hands.keys:
            if id_ in self._works:
                self._works[id_]()
        if self._steering.hear(hands, real_s):
            self.is_following, self._has_crosshair = False, not any(hands.drag)
        if hands.click:
            self._choose(self._pick(hands.click))
        if hands.right_click:
            self._send_camera(self._pick(hands.right_click), hands.right_click)

    def _fit(self) -> None:
        self.is_following = False
        self._steering.fit()

    def _toggle_legend(self) -> None:
        self._has_legend = not self._has_legend

    def _choose(self, thing: Thing | None) -> None:
        self.is_following &= thing == self.chosen
        self.chosen = thing

    def _show(self, thing: Thing) -> None:
        """A train is followed, at no smaller a scale than before."""
        if self._exists(thing):
            self.chosen, self.is_following, self._has_crosshair = thing, thing.kind == Kind.TRAIN, False
            scale = max(self.view.pt_per_m * self.is_following, _SCALES[thing.kind])
            self.view.look_at(_pair(self._point_of(thing)), scale)

    def _next_train(self, by: int) -> None:
        if self.traffic and (trains := self.traffic.trains):
            chosen = self.chosen if self.chosen and self.chosen.kind == Kind.TRAIN else None
            index = self.traffic.index[chosen.number] if chosen else min(-by, 0)
            self._show(Thing(Kind.TRAIN, trains[(index + by) % len(trains)].train))

    def _own_train(self) -> None:
        if self.traffic and (trains := self.traffic.trains):
            away_m = np.abs(np.array([self.traffic.fronts, self.traffic.rears]) - complex(*self._own_m)).min(axis=0)
            own = min(range(len(trains)), key=lambda index: (not trains[index].is_driven, away_m[index]))
            self._show(Thing(Kind.TRAIN, trains[own].train))

    def _follow(self) -> None:
        if self.chosen and self.chosen.kind == Kind.TRAIN:
            self.is_following = not self.is_following
        else:
            self._own_train()

    def _send_camera(self, thing: Thing | None, at: Point) -> None:
        if self._desk.look_at:
            self._desk.look_at(
                self._world_point(thing, at), thing.number if thing and thing.kind == Kind.TRAIN else None
            )
        else:
            self._desk.say("There is no 3D view in this run")

    def _world_point(self, thing: Thing | None, at: Point) -> F64:
        """Of a thing, or else of the track nearest a point of the screen."""
        return self.atlas.rails.world_point(self._point_of(thing) if thing else complex(*self.view.to_world(*at)))

    def _exists(self, thing: Thing) -> bool:
        return thing.kind != Kind.TRAIN or bool(self.traffic and thing.number in self.traffic.index)

    def _point_of(self, thing: Thing) -> complex:
        if thing.kind == Kind.TRAIN and self.traffic:
            return complex(self.traffic.fronts[self.traffic.index[thing.number]])
        return self.atlas.point_of(thing)

    def _pick(self, at: Point) -> Thing | None:
        point = complex(*self.view.to_world(*at))
        return self._picker.pick(point, self.view.pt_per_m, self.traffic) if self.traffic else None

    def _account(self, thing: Thing) -> Account:
        assert self.traffic
        if thing not in self._accounts:
            self._accounts[thing] = self._describer.account(thing, self.traffic)
        return self._accounts[thing]

    def _card(self, hands: Hands) -> Card | None:
        if not (self.chosen and self.traffic):
            return None
        actions = [("map.follow", "Follow", self.is_following)] * (self.chosen.kind == Kind.TRAIN)
        actions += [("map.camera", "See in 3D", False)] * bool(self._desk.look_at) + [("map.tower", "Tower", False)]
        return picture.card(hands.box, self._account(self.chosen), tuple(actions))

    def _hover(self, at: Point | None) -> Thing | None:
        if at and self._hovered[0] != (at, self.traffic):
            self._hovered = (at, self.traffic), self._pick(at)
        thing = self._hovered[1] if at else None
        return thing if thing and thing != self.chosen and self._exists(thing) else None

    def _picture(self, hands: Hands, pointer: Point | None, button: Button | None) -> MapPicture:
        view, desk, card = self.view, self._desk, self._card(hands)
        is_moving = any(hands.drag) or hands.held or self._steering.is_zooming
        at = None if is_moving else hands.box.middle if self._has_crosshair else pointer
        hovered, tip = self._hover(at), None
        if hovered and at:
            tip = Tip(at, *self._account(hovered)[1:3])
        elif button and hands.pointer:
            tip = Tip(hands.pointer, BINDINGS[button.id].does, desk.keys.of(button.id))
        lit = tuple(filter(None, (self.chosen, hovered)))
        still, marks = self._layers.drawn(view, tuple(each for each in lit if each.kind != Kind.TRAIN))
        if self._looks:
            marks = [*self._looks.marks(view.pt_per_m), *marks]
        ringed = (
            each for each in lit if each.kind in _RINGED or (each.kind == Kind.STATION and view.pt_per_m < CLOSE_FROM)
        )
        seen = desk.camera() if desk.camera else None
        return MapPicture(
            self._painter,
            hands.box,
            view.centre_m,
            view.pt_per_m,
            [still, *(self._looks.dashes(view) if self._looks else ())],
            marks,
            tuple((self.on_screen(each), each == self.chosen) for each in ringed),
            (_point(view.to_screen(seen.eye[::2])), seen.heading_r) if seen else None,
            self._has_crosshair,
            picture.scale_step(view.pt_per_m, desk.metric),
            self._search.shown(hands, desk.keys),
            card,
            _buttons(hands, card),
            self._has_legend,
            hands.pointer,
            tip,
        )

    def on_screen(self, thing: Thing) -> Point:
        point, scale = self._point_of(thing), self.view.pt_per_m
        if thing.kind == Kind.SIGNAL:
            point += self._layers.lamp_offsets(scale)[self.atlas.signals.index(thing.number)] / scale
        return _point(self.view.to_screen(_pair(point)))


def _buttons(hands: Hands, card: Card | None) -> tuple[Button, ...]:
    return picture.tools(hands.box) + (card.buttons if card else ())


def _pair(point: complex) -> F64:
    return np.array([point.real, point.imag])


def _point(place: F64) -> Point:
    return float(place[0]), float(place[1])
