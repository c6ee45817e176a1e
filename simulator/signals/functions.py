"""The functions that a signal script can call: all that it can ever see or do.

Each takes the running head's `Sight` and whole numbers, and gives a whole number. `QUESTIONS` only look, so a call
whose answer cannot matter is skipped. `ACTIONS` change something, and always run. `ACKNOWLEDGED` are advice on
reserving track or on polling, which scripts here have no say in.
"""

import math
from collections.abc import Callable
from itertools import islice

from msts.signal_config import NORMAL, Aspect
from physics.records import STANDING_MPS
from simulator.signals.sight import Sight
from simulator.signals.state import Block
from simulator.track.graph import NONE

STOP = Aspect.STOP.value
_MOST_SIGNALS_AHEAD = 100
_MOST_STORED = 1000
"""Keys on one signal."""
_APPROACH_CHECK_S = 1.0

Pick = Callable[[list[int]], int]


def _enabled(sight: Sight) -> int:
    """No train asks a signal that is not a stop signal, so that follows the next one that is."""
    signal = sight.signal if NORMAL in sight.signals[sight.signal].heads else sight.next_signal(NORMAL)
    return 1 if signal != NONE and sight.request(signal) else 0


def _aspect(sight: Sight, signal: int, function: int, pick: Pick = max) -> int:
    return pick(sight.aspects(signal, function) or [STOP]) if sight.is_signal(signal) else STOP


def _next_sig_lr(sight: Sight, function: int) -> int:
    signal = sight.next_signal(function)
    return STOP if signal == NONE else max(sight.aspects(signal, function))


def _next_sig_mr(sight: Sight, function: int) -> int:
    signal = sight.next_signal(function)
    return STOP if signal == NONE else min(sight.aspects(signal, function))


def _opp_sig_id(sight: Sight, function: int) -> int:
    return sight.opposing_signal(function) if _enabled(sight) else NONE


def _first_ahead(sight: Sight, function: int, count: int) -> list[int]:
    """Empty unless there are that many."""
    signals = list(islice(sight.signals_ahead(function), min(max(count, 0), _MOST_SIGNALS_AHEAD)))
    return signals if len(signals) == count else []


def _next_nsig_lr(sight: Sight, function: int, count: int) -> int:
    aspects = [_aspect(sight, signal, function) for signal in _first_ahead(sight, function, count)]
    return aspects[-1] if aspects and STOP not in aspects else STOP


def _dist_multi(sight: Sight, function: int, until: int, pick: Pick) -> int:
    found = []
    for signal in islice(sight.signals_ahead(), _MOST_SIGNALS_AHEAD):
        heads = sight.signals[signal].heads
        shown = zip(heads.get(function, ()), sight.aspects(signal, function), strict=True)
        if aspects := [aspect for head, aspect in shown if sight.is_route_set(head, signal)]:
            found.append(pick(aspects))
        elif function in heads:
            found.append(STOP)
        if until in heads or STOP in found:
            break
    return min(found, default=STOP)


def _stored(sight: Sight, signal: int, key: int) -> int:
    if not sight.is_signal(signal):
        return 0
    sight.request(signal)
    return sight.state.stored.get(signal, {}).get(key, 0)


def _store(sight: Sight, key: int, value: int) -> int:
    stored = sight.state.stored.setdefault(sight.signal, {})
    if key in stored or len(stored) < _MOST_STORED:
        stored[key] = value
    return 0


def _has_subtype(sight: Sight, signal: int, subtype: int) -> int:
    heads = sight.signals[signal].heads.get(NORMAL, ()) if sight.is_signal(signal) else ()
    return int(any(sight.plan.type_of(head).subtype == subtype for head in heads))


def _find_subtype(sight: Sight, subtype: int) -> int:
    ahead = islice(sight.signals_ahead(NORMAL), _MOST_SIGNALS_AHEAD * _enabled(sight))
    return next((signal for signal in ahead if _has_subtype(sight, signal, subtype)), NONE)


def _requires(sight: Sight, signal: int, position: int) -> int:
    """The train is known to go beyond a signal once it has asked for it, and up to it if the points lead there."""
    if not _enabled(sight) or signal not in islice(sight.signals_ahead(NORMAL), _MOST_SIGNALS_AHEAD):
        return 0
    return int(position != 1 or sight.request(signal) is not None)


def _cleared_to(sight: Sight, target: int, worst: int = Block.CLEAR) -> int:
    own = sight.request(sight.signal)
    block = own.block if own else Block.OBSTRUCTED
    for signal in islice(sight.signals_ahead(NORMAL), _MOST_SIGNALS_AHEAD):
        if block > worst or signal == target:
            return int(block if block <= worst else Block.OBSTRUCTED)
        request = sight.request(signal)
        block = max(block, request.block) if own and request and request.train == own.train else Block.OBSTRUCTED
    return Block.OBSTRUCTED.value


def _approach_control(sight: Sight, within_m: int, below_mps: float = math.inf) -> int:
    """Once it holds, it holds until the signal is withdrawn."""
    request = sight.request(sight.signal)
    if not request:
        return 0
    if not request.approach_released:
        seen = sight.approach(request.train, sight.signal) if sight.approach else (0.0, 0.0)
        request.approach_released = bool(seen and seen[0] < within_m and abs(seen[1]) < max(below_mps, STANDING_MPS))
        if not request.approach_released:
            sight.wake_at(sight.clock_s + _APPROACH_CHECK_S)
    return int(request.approach_released)


def _has_call_on(sight: Sight) -> int:
    request = sight.request(sight.signal)
    return int(request is not None and request.block == Block.OCCUPIED)


def _start_timer(sight: Sight) -> int:
    sight.state.triggered_s[sight.signal] = sight.clock_s
    return 0


def _check_timer(sight: Sight, delay_s: int) -> int:
    sight.request(sight.signal)
    due_s = sight.state.triggered_s.get(sight.signal, -math.inf) + delay_s
    if sight.clock_s < due_s:
        sight.wake_at(due_s)
    return int(sight.clock_s >= due_s)


def _set_clear_ahead(sight: Sight, count: int) -> int:
    sight.state.clear_ahead[sight.signal] = count
    return 0


def _offset_clear_ahead(sight: Sight, more: int) -> int:
    return _set_clear_ahead(sight, sight.plan.type_of(sight.head).clear_ahead + more)


QUESTIONS: dict[str, Callable[..., int]] = {
    "enabled": _enabled,
    "block_state": Sight.block,
    "route_set": Sight.is_own_route_set,
    "next_sig_lr": _next_sig_lr,
    "next_sig_mr": _next_sig_mr,
    "this_sig_lr": lambda sight, function: max(sight.aspects(sight.signal, function) or [-1]),
    "this_sig_mr": lambda sight, function: min(sight.aspects(sight.signal, function) or [-1]),
    "opp_sig_lr": lambda sight, function: _aspect(sight, _opp_sig_id(sight, function), function, max),
    "opp_sig_mr": lambda sight, function: _aspect(sight, _opp_sig_id(sight, function), function, min),
    "dist_multi_sig_mr": lambda sight, function, until: _dist_multi(sight, function, until, min),
    "dist_multi_sig_mr_of_lr": lambda sight, function, until: _dist_multi(sight, function, until, max),
    "next_nsig_lr": _next_nsig_lr,
    "next_sig_id": Sight.next_signal,
    "next_nsig_id": lambda sight, function, count: (_first_ahead(sight, function, count) or [NONE])[-1],
    "opp_sig_id": _opp_sig_id,
    "id_sig_lr": lambda sight, signal, function: _aspect(sight, signal, function),
    "id_sig_enabled": lambda sight, signal: int(sight.is_signal(signal) and sight.request(signal) is not None),
    "this_sig_lvar": lambda sight, key: _stored(sight, sight.signal, key),
    "next_sig_lvar": lambda sight, function, key: _stored(sight, sight.next_signal(function), key),
    "id_sig_lvar": _stored,
    "hashead": lambda sight, index: sight.plan.heads[sight.head].fitted >> index & 1 if 0 <= index < 32 else 0,
    "this_sig_hasnormalsubtype": lambda sight, subtype: _has_subtype(sight, sight.signal, subtype),
    "next_sig_hasnormalsubtype": lambda sight, subtype: _has_subtype(sight, sight.next_signal(NORMAL), subtype),
    "id_sig_hasnormalsubtype": _has_subtype,
    "find_req_normal_signal": _find_subtype,
    "train_requires_next_signal": _requires,
    "route_cleared_to_signal": lambda sight, signal: _cleared_to(sight, signal),
    "route_cleared_to_signal_callon": lambda sight, signal: _cleared_to(sight, signal, Block.OCCUPIED),
    "trainhascallon": _has_call_on,
    "trainhascallon_restricted": _has_call_on,
    "trainhascallon_advanced": _has_call_on,
    "trainhascallon_restricted_advanced": _has_call_on,
    "check_timing_trigger": _check_timer,
    "switchstand": lambda sight, straight, turned: turned if sight.facing_exit() else straight,
}

ACTIONS: dict[str, Callable[..., int]] = {
    "store_lvar": _store,
    "approach_control_position": lambda sight, within_m: _approach_control(sight, within_m),
    "approach_control_position_forced": lambda sight, within_m: _approach_control(sight, within_m),
    "approach_control_speed": _approach_control,
    "approach_control_next_stop": _approach_control,
    "activate_timing_trigger": _start_timer,
    "set_signalnumclearahead": _set_clear_ahead,
    "increase_signalnumclearahead": _offset_clear_ahead,
    "decrease_signalnumclearahead": lambda sight, fewer: _offset_clear_ahead(sight, -fewer),
    "reset_signalnumclearahead": lambda sight: _offset_clear_ahead(sight, 0),
}

ACKNOWLEDGED = (
    "debug_header",
    "debug_out",
    "approach_control_lock_claim",
    "allow_clear_to_partial_route",
    "this_sig_noupdate",
)
