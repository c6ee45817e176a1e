"""The engines of the nearest few planes, on the sound thread."""

import math

from demo.airline.plans import AIRCRAFT
from simulator.airline.airways import Airways
from viewer3d.airline.courses import Column
from viewer3d.airline.traffic import AirTraffic
from viewer3d.moment import Moment
from viewer3d.sound.ears import Ears
from viewer3d.sound.emitters import Bandstand, Emitter, variables_at
from viewer3d.sound.scores import Scores

_MOST_HEARD = 2


class EngineSounds:
    def __init__(self, airways: Airways, scores: Scores, stand: Bandstand) -> None:
        self._traffic, self._scores, self._stand = AirTraffic(airways), scores, stand
        self._emitters: dict[int, Emitter] = {}

    def sound(self, moment: Moment, ears: Ears) -> None:
        running = [each for each in self._traffic.near(moment.clock_s, moment.view.eye) if each.state[Column.THRUST]]
        running.sort(key=lambda each: math.dist(each.state[1:4], ears.position_m) / each.state[Column.THRUST])
        before, self._emitters = self._emitters, {}
        for plane in running[:_MOST_HEARD]:
            score = self._scores.own("jet" if AIRCRAFT[plane.rota.aircraft].is_jet else "turboprop")
            x_m, y_m, z_m = plane.state[1:4]
            heard = ears.receive((x_m, y_m, z_m), plane.velocity_mps, score.group.stop_m)
            if heard.distance_m < score.group.stop_m:
                emitter = self._emitters[plane.number] = before.get(plane.number) or Emitter(score, self._stand, ())
                heard = heard._replace(gain=heard.gain * (1 - moment.cover.underground))
                emitter.sound(variables_at(heard.distance_m, plane.state[Column.THRUST]), (), heard)
