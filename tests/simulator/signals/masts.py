"""Signals for tests: real files in a folder, on the station of `tracks`, loaded as a route's are."""

import math

import msgspec
import numpy as np

from msts.lookup import forget_listings
from msts.signal_config import SignalConfig
from msts.track_items import ITEM, ItemKind, SignalHead
from simulator.signals.loading import survey_signals
from simulator.signals.plan import Head, arrange
from simulator.signals.standard import STOP_TYPE, TYPES, standard_scripts
from simulator.signals.system import Signals
from simulator.track.graph import Place
from tests.simulator import tracks

FACING_POINTS, TRAILING_POINTS = 0, 1
FACING_POINTS_NODE = 5

ASPECTS = """
    SignalDrawStates ( 3 SignalDrawState ( 0 "Red" ) SignalDrawState ( 1 "Yellow" ) SignalDrawState ( 2 "Green" ) )
    SignalAspects ( 3 SignalAspect ( STOP "Red" SpeedKPH ( 0 ) ) SignalAspect ( APPROACH_1 "Yellow" SpeedKPH ( 36 ) )
                      SignalAspect ( CLEAR_2 "Green" ) )"""
HOME = """
SCRIPT home
    if (!enabled || block_state() != BLOCK_CLEAR || !route_set()) state = SIGASP_STOP;
    else if (next_sig_lr(SIGFN_NORMAL) == SIGASP_STOP) state = SIGASP_APPROACH_1;
    else state = SIGASP_CLEAR_2;
    draw_state = def_draw_state(state);
"""


def signal_type(name, function="NORMAL", more=""):
    return f'SignalType ( "{name}" SignalFnType ( {function} ) {ASPECTS} {more} )\n'


def head(name, node=tracks.APPROACH, offset_m=500.0, *, forward=True, flags=0, leg=None):
    links = () if leg is None else ((FACING_POINTS_NODE, leg),)
    return node, offset_m, SignalHead(name, forward, flags=flags, links=links)


class Station:
    """Signals are named by the place in `heads` of any of their heads."""

    def __init__(self, folder, scripts, heads, types=None, *, track=None, config_folder=".", top="", **options):
        types = types or [signal_type(name) for name in dict.fromkeys(each[2].signal_type for each in heads)]
        (folder / config_folder).mkdir(exist_ok=True)
        config = f"{top} SignalTypes ( 1 {''.join(types)} ) ScriptFiles ( ScriptFile ( Own.dat ) )"
        (folder / config_folder / "sigcfg.dat").write_text(config)
        (folder / config_folder / "own.dat").write_text(scripts)
        forget_listings()
        track = track or tracks.station()
        self.layout, database = track.layout(), track.database()
        places = np.array([(ItemKind.SIGNAL, node, offset_m, (math.nan,) * 3) for node, offset_m, _ in heads], ITEM)
        items = msgspec.structs.replace(database.items, places=places, signals={i: h[2] for i, h in enumerate(heads)})
        self.plan = survey_signals(
            folder, self.layout, msgspec.structs.replace(database, items=items), folder / "a.tdb"
        )
        self.points, self.clock_s = self.layout.junctions.default_exit.copy(), 0.0
        self.signals = Signals(self.plan, self.layout.graph, self.points, **options)
        self.settle()

    def __getitem__(self, item):
        return self.plan.signal_of_item[item]

    def settle(self):
        return self.signals.settle(self.clock_s)

    def clear(self, *items, **options):
        for item in items:
            self.signals.clear(self[item], 1, **options)
        return self.settle()

    def withdraw(self, item):
        self.signals.withdraw(self[item])
        return self.settle()

    def throw(self, junction, exit_):
        self.points[junction] = exit_
        self.signals.points_moved(junction)
        return self.settle()

    def section(self, node, offset_m):
        return self.plan.section_at(Place(tracks.forward(node), offset_m))

    def aspects(self):
        """Of each head."""
        return self._by_item(self.signals.state.aspects)

    def draw_states(self):
        return self._by_item(self.signals.snapshot().draw_states.tolist())

    def _by_item(self, values):
        return [value for _, value in sorted(zip((each.item for each in self.plan.heads), values, strict=True))]


def plain_plan(graph, places):
    """A three-aspect stop signal at each place. Item ids count the places."""
    heads = [(place, Head(item, STOP_TYPE)) for item, place in enumerate(places)]
    return arrange(graph, SignalConfig(types=TYPES), standard_scripts(), heads)
