"""Who blocks whom and why, in words for the player, and the dispatcher's answer when asked to pass a signal."""

import math

from common.clock import clock_text
from simulator.dispatch.dispatcher import Why
from simulator.dispatch.duty import Duty
from simulator.dispatch.running import Phase
from simulator.dispatch.signaller import SIGNALLER
from simulator.dispatch.traffic import Traffic

_NEAR_M = 1500.0
"""A driver is told what the train will have to stop for from this far off."""
_WHYS = {
    Why.HELD: "the track ahead is held by {}",
    Why.DEADLOCK: "{} must come through first, or there would be no room to pass",
    Why.TURN: "{} has waited longer for the track ahead",
    Why.SIGNALLER: "{} has not cleared the way",
}


def why_waiting(traffic: Traffic, number: int) -> str:
    """A clause, such as "the track ahead is held by Up goods". Empty if its last request was not refused."""
    waits = traffic.dispatcher.waits
    if not (wait := waits.get(number)):
        return ""
    further = waits.get(wait.blocker)
    chain = f", which waits for {traffic.name_of(further.blocker)}" if further and further.blocker != number else ""
    return _WHYS[wait.why].format(traffic.name_of(wait.blocker) + chain * (wait.why == Why.HELD))


def status(traffic: Traffic, number: int, speed_mps: float) -> str:
    run, working = traffic.running.runs[number], traffic.workings[number]
    stop = run.calls.on_leg(working, run.leg)
    if run.phase == Phase.STANDING:
        return "Finished: it has no working left to drive"
    if reason := why_waiting(traffic, number):
        return f"Will wait: {reason}" if speed_mps else f"Waiting: {reason}"
    if traffic.clock_s < run.calls.leave_s < math.inf:
        where = f"At {stop.station}" if stop and stop.station and run.calls.is_calling else "Waiting"
        return f"{where} until {clock_text(run.calls.leave_s)}"
    return f"Next stop {stop.station}" if stop and stop.station else "Running"


def held_up_by(duty: Duty) -> str:
    """Why the player's train may not go on, once it is near the place; empty if it may."""
    state, traffic, run, holding = duty.state, duty.traffic, duty.run, duty.holding
    passage, heading, offset_m = duty.signalling()
    if not (run and duty.is_running and heading):
        return ""
    if not holding and not state.manual:
        if state.is_tripped:
            return "The train has passed a signal at danger, and must stop"
        if state.is_lost:
            return "No track leads ahead to the path: set back, or use manual mode"
        return f"No route can be set: {reason}" if (reason := why_waiting(traffic, duty.working)) else ""
    front_m = duty.train.span(heading)[1] + offset_m
    danger = passage.first_danger(duty.signals)
    if danger < len(passage.ahead) and passage.ahead[danger][0] - front_m < _NEAR_M:
        if not holding and state.roaming.blocker == SIGNALLER:
            return "Signal at danger: the signaller has not cleared the way"
        if not holding and state.roaming.blocker is not None:
            return f"Signal at danger: the track ahead is held by {traffic.name_of(state.roaming.blocker)}"
        signal = passage.ahead[danger][1]
        fault = "has failed" if duty.signals.is_failed(signal) else "stays at danger"
        return f"{duty.signals.plan.signals[signal].name.capitalize()} {fault}: ask to pass it"
    if holding and holding.stop_m - front_m < _NEAR_M and (reason := why_waiting(traffic, duty.working)):
        return (
            f"Stop in {max(holding.stop_m - front_m, 0.0):.0f} m: {reason}"
            if duty.train.speed_mps**2 > 1
            else f"Wait: {reason}"
        )
    is_short = holding and duty.train.is_standing and state.stop_m > -math.inf and not run.calls.is_calling
    if holding and is_short and 0 < (short_m := holding.stop_m - front_m) < _NEAR_M:
        move = "Draw forward" if heading == duty.train.dynamics.facing else "Set back"
        if traffic.dispatcher.is_in_the_way(holding):
            return f"{move}: another train is waiting for track that you hold"
        if holding.halt.ends_stage and run.has_moved and run.calls.place_m is None:
            return f"{move} {short_m:.0f} m to where the path {'reverses' if holding.halt.blocks else 'ends'}"
    if holding and traffic.clock_s < run.calls.leave_s < math.inf and duty.train.is_standing:
        return f"Wait until {clock_text(run.calls.leave_s)}"
    return "Wait for another train to pass" if run.calls.is_awaiting(traffic.workings[duty.working]) else ""


def ask_to_pass(duty: Duty) -> str:
    """Grants whatever is safe: a route ahead of its time, or an order to pass a signal that stays at danger."""
    traffic, signals, holding = duty.traffic, duty.signals, duty.holding
    passage = duty.signalling()[0]
    danger = passage.first_danger(signals)
    if holding and danger == len(passage.ahead):
        if holding.halt.ends_stage:
            return "The route is set as far as the path goes. Use manual mode to go further"
        if traffic.running.extend(holding, duty.driver(True), traffic.clock_s):
            return "The route ahead is set"
        return f"Refused: {why_waiting(traffic, duty.working)}"
    if danger == len(passage.ahead):
        return "There is no signal at danger ahead"
    signal, blocker = passage.ahead[danger][1], duty.state.roaming.blocker
    if not holding:
        if blocker is not None and duty.speed_of_mps(blocker):
            return f"Refused: {traffic.name_of(blocker)} is moving on the track ahead"
        duty.state.roaming.asked = signal
        duty.lead(by_hand=True)
        if duty.state.roaming.blocker == SIGNALLER:
            return "Refused: the signaller has not cleared the way"
    signals.call_past(signal)
    return "You may pass the signal. Go slowly, and be ready to stop"
