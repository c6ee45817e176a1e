"""The commands by which a seat takes a train, steps away from it and leaves it. Each returns a sentence for the seat.

A working is held by the seat that drives it or waits for it, even while that seat is away, and no other may have it.
The lists from which a seat chooses are here too.
"""

import math
from collections.abc import Callable
from typing import Any

from common.clock import clock_text
from physics.controls import Control
from simulator.commands import NOBODY, Board, Command, Leave, StepAway, TakeOver
from simulator.crews import Crews
from simulator.dispatch.reasons import status
from simulator.dispatch.running import Phase
from simulator.player import Player
from simulator.queries import SeatRow, TrainRow
from simulator.seats import Sitter
from simulator.takeover import why_not_leave
from simulator.track.graph import NONE

_NOT_RUNNING = "That train is not running"
_LONGEST_NAME = 60


def seat_those_waiting(crews: Crews) -> bool:
    """Puts each in its train if that has come onto the line. True if any has stopped waiting."""
    sitters = crews.seats.sitters
    due = [seat for seat, each in sitters.items() if each.awaits != NONE and not _is_to_come(crews, each.awaits)]
    for seat in due:
        sitter = sitters[seat]
        number, sitter.awaits = sitter.awaits, NONE
        crews.seats.messages[seat].say(_take(crews, seat, number))
        sitters[seat].is_away = sitter.is_away
        if sitters[seat].crew == NOBODY:
            del sitters[seat]
    return bool(due)


def waiting_advice(crews: Crews, seat: int) -> str:
    """For a seat with no train."""
    sitter = crews.seats.sitters.get(seat)
    return _waiting_text(crews, sitter.awaits) if sitter else "You have no train: you are only riding in this one"


def list_trains(crews: Crews, seat: int) -> tuple[TrainRow, ...]:
    traffic, own, rows = crews.traffic, crews.player_of(seat), []
    driven = {player.duty.working: player.crew for player in crews.on_track() if player is not own and player.duty.run}
    for number in sorted([*traffic.on_track(), *driven]):
        speed_mps, driver = crews.duties[0].speed_of_mps(number), crews.seats.seat_of(driven.get(number, NOBODY))
        is_free = driver == NOBODY and (number in driven or number in traffic.dispatcher.holdings)
        text = "Has a driver. " * (driver != NOBODY) + status(traffic, number, speed_mps)
        rows.append(TrainRow(number, traffic.workings[number].name, speed_mps, text, is_free, driver))
    return tuple(rows)


def list_seats(crews: Crews) -> tuple[SeatRow, ...]:
    rows = []
    for seat, sitter in sorted(crews.seats.sitters.items()):
        is_waiting = sitter.awaits != NONE
        number = sitter.awaits if is_waiting else crews.duties[sitter.crew].working
        name = "" if number == NONE else crews.traffic.workings[number].name
        rows.append(SeatRow(seat, number, name, sitter.is_away, is_waiting))
    return tuple(rows)


def list_boardable(crews: Crews, seat: int) -> tuple[int, ...]:
    free = (number for number in range(len(crews.traffic.workings)) if _is_free(crews, seat, number))
    return tuple(sorted(free, key=lambda number: _rank(crews, number)))


def _rank(crews: Crews, number: int) -> tuple[int, float]:
    """The train that set out last is likely to have furthest to go. One at its last stop, or a wreck, has nowhere."""
    working, calls = crews.traffic.workings[number], crews.traffic.running.runs[number].calls
    if (driver := crews.driving(number)) and driver.dynamics.derailed.any():
        return 3, -working.start_s
    if _is_to_come(crews, number):
        return 1, working.start_s
    return 2 if calls.is_calling and 0 < calls.stop == len(working.stops) - 1 else 0, -working.start_s


def _take_over(crews: Crews, seat: int, command: TakeOver) -> str:
    own, traffic = crews.player_of(seat), crews.traffic
    after = own.duty.working if own else NONE
    driven = (player.duty.working for player in crews.on_track() if player.duty.is_running)
    running = sorted({*traffic.dispatcher.holdings, *driven} - {after})
    free = [number for number in running if _holder_of(crews, number) in (NOBODY, seat)]
    number = command.working
    if number is None:
        number = next((other for other in free if other > after), min(free, default=None))
    if number is None or not traffic.workings:
        return "No other train is free" if running else "No other train is running"
    return _take(crews, seat, number)


def _board(crews: Crews, seat: int, command: Board) -> str:
    workings, own, sitter = crews.traffic.workings, crews.player_of(seat), crews.seats.sitters.get(seat)
    if sitter:
        sitter.is_away = False
    if command.working is not None:
        return _take_or_await(crews, seat, command.working)
    if name := command.name.strip():
        named = [number for number, each in enumerate(workings) if each.name.strip().casefold() == name.casefold()]
        if not named:
            return f'There is no train called "{name[:_LONGEST_NAME]}"'
        return _take_or_await(crews, seat, next((each for each in named if _is_free(crews, seat, each)), named[0]))
    if sitter and sitter.awaits != NONE:
        return _waiting_text(crews, sitter.awaits)
    if own and (own.duty.is_running or not workings):
        return _welcome(own)
    if unmanned := _unmanned(crews):
        return _sit(crews, seat, unmanned[0])
    free = list_boardable(crews, seat)
    return _take_or_await(crews, seat, free[0]) if free else "No train is free"


def _step_away(crews: Crews, seat: int, _: StepAway) -> str:
    if sitter := crews.seats.sitters.get(seat):
        sitter.is_away = True
    return _let_go(player) if (player := crews.player_of(seat)) else ""


def _leave(crews: Crews, seat: int, _: Leave) -> str:
    if player := crews.player_of(seat):
        _let_go(player)
    if not crews.seats.sitters.pop(seat, None):
        return "You have no train to leave"
    crews.stand_down()
    return "You have left your train" if player else "You are no longer waiting for a train"


def _let_go(player: Player) -> str:
    if player.train.is_withdrawn:
        return ""
    for control in Control:
        player.dynamics.release(control)
    player.take_shovel()
    return player.set_autopilot(True)


def _take_or_await(crews: Crews, seat: int, number: int) -> str:
    if not _is_to_come(crews, number) or _holder_of(crews, number) not in (NOBODY, seat):
        return _take(crews, seat, number)
    if not crews.traffic.workings[number].formation.has_engine:
        return "That train has no engine"
    crews.seats.sitters.setdefault(seat, Sitter()).awaits = number
    return _waiting_text(crews, number)


def _take(crews: Crews, seat: int, number: int) -> str:
    traffic, own = crews.traffic, crews.player_of(seat)
    if not 0 <= number < len(traffic.workings):
        return _NOT_RUNNING
    name, driver = traffic.workings[number].name, crews.driving(number)
    if own and own.duty.working == number:
        return "You are in that train already" if driver else _NOT_RUNNING
    if _holder_of(crews, number) not in (NOBODY, seat):
        return f"Somebody else {'drives' if driver else 'is waiting for'} {name}"
    if driver:
        return _sit(crews, seat, driver)
    if number not in traffic.dispatcher.holdings:
        return _NOT_RUNNING
    if not traffic.formation(number).has_engine:
        return "That train has no engine"
    if own and (refusal := why_not_leave(own.duty)):
        return refusal
    player = crews.take(number, own)
    crews.seats.sitters[seat] = Sitter(player.crew)
    return _welcome(player)


def _sit(crews: Crews, seat: int, player: Player) -> str:
    """In a train that is already cars, with nobody in it."""
    if own := crews.player_of(seat):
        _let_go(own)
    crews.seats.sitters[seat] = Sitter(player.crew)
    crews.stand_down()
    return _welcome(player)


def _welcome(player: Player) -> str:
    duty = player.duty
    name = duty.traffic.workings[duty.working].name if duty.run else "the cab"
    return f"You are in {name}" + ". The autopilot drives until you touch a handle" * bool(player.autopilot)


def _waiting_text(crews: Crews, number: int) -> str:
    working = crews.traffic.workings[number]
    if working.start_s < crews.traffic.clock_s:
        return f"Waiting for {working.name}, which is late coming onto the line"
    return f"Waiting for {working.name}, which comes onto the line at {clock_text(working.start_s)}"


def _unmanned(crews: Crews) -> list[Player]:
    """Those that are cars, and still have somewhere to go."""
    going = (
        player
        for player in crews.on_track()
        if not player.duty.run or (player.duty.is_running and not player.dynamics.derailed.any())
    )
    return [player for player in going if crews.seats.seat_of(player.crew) == NOBODY]


def _holder_of(crews: Crews, number: int) -> int:
    driver = crews.driving(number)
    return crews.seats.seat_of(driver.crew) if driver else crews.seats.waiting_for(number)


def _is_to_come(crews: Crews, number: int) -> bool:
    traffic = crews.traffic
    if not 0 <= number < len(traffic.workings):
        return False
    run = traffic.running.runs[number]
    return run.phase == Phase.DUE and not run.stuck and traffic.workings[number].start_s < math.inf


def _is_free(crews: Crews, seat: int, number: int) -> bool:
    traffic = crews.traffic
    can_run = traffic.running.runs[number].phase == Phase.RUNNING or _is_to_come(crews, number)
    return can_run and traffic.workings[number].formation.has_engine and _holder_of(crews, number) in (NOBODY, seat)


BOARDING: dict[type[Command], Callable[[Crews, int, Any], str]] = {
    TakeOver: _take_over,
    Board: _board,
    StepAway: _step_away,
    Leave: _leave,
}
