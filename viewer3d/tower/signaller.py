"""The signaller's hands at one area: what is chosen, and the commands that clicks and keys turn into.

A route takes two presses, its entrance and then its exit. Whether it is safe is for the interlocking to say.
"""

from simulator.tower.commands import CancelRoute, HoldSignal, MovePoints, SetRoute
from simulator.tower.views import Gate, GateKind, Span, TowerState, TraceRoute, TrainState
from simulator.track.graph import NONE
from viewer3d.tower.board import Board, Target
from viewer3d.tower.link import Link
from viewer3d.tower.trial import AGAIN_S, Trial


class Signaller:
    def __init__(self, board: Board, link: Link, state: TowerState) -> None:
        self.board, self._link, self.state = board, link, state
        self.entrance: int | None = None
        self.cursor: Target | None = None
        """What the keys work."""
        self.worked: Target | None = None
        """Where the answer to the last command belongs."""
        self._trial: Trial | None = None
        self._offered: Target | None = None
        """The exit that the cursor was put on, which may change until all have been tried."""

    @property
    def is_in_control(self) -> bool:
        return self.board.area.number in self.state.manual

    def hear(self, state: TowerState) -> None:
        """A route that has been begun is given up if one is set from there meanwhile."""
        gate = None if self.entrance is None else self.board.gates[self.entrance]
        was_set, self.state = gate and self.is_set(gate), state
        if gate and not was_set and self.is_set(gate):
            self.give_up()

    def wanting(self) -> list[TrainState]:
        """The trains that need a route here, the most pressing first."""
        trains = [train for train in self.state.trains if train.want and train.want.entrance in self.board.gates]
        return sorted(trains, key=lambda train: (not train.is_held, train.want.due_s if train.want else 0))

    def train_at(self, entrance: int | None) -> TrainState | None:
        """The nearest that needs a route from there."""
        trains = [train for train in self.state.trains if train.want and train.want.entrance == entrance]
        return min(trains, key=lambda train: train.want.distance_m if train.want else 0, default=None)

    def booked_exit(self) -> int | None:
        train = self.train_at(self.entrance)
        exits = train.want.exits if train and train.want and train.train >= 0 else ()
        return next((exit_ for exit_ in exits if exit_ in self.board.gates), None)

    def exits(self) -> dict[int, str]:
        """From the chosen entrance, each with the reason why it would be refused, as far as that is known."""
        if self.entrance is None:
            return {}
        reasons = self._trial.reasons if self._trial else {}
        return {exit_: reasons.get(exit_, "") for exit_ in self.board.beyond(self.entrance)}

    def try_on(self) -> None:
        """Call it once a frame."""
        if self.entrance is not None and (trial := self._trial):
            is_offering = not trial.is_whole and self.cursor is self._offered
            trial.go_on()
            if is_offering:
                self._offer(self.entrance)

    def track_to(self, exit_: int) -> tuple[Span, ...]:
        """What the route from the chosen entrance would take."""
        return () if self.entrance is None else self._link.ask(TraceRoute(self.entrance, exit_), AGAIN_S) or ()

    def is_set(self, gate: Gate) -> bool:
        return any(route.entrance == gate.number for route in self.state.routes)

    def press(self, target: Target | None) -> None:
        entrance, self.entrance, self.worked = self.entrance, None, target
        if not target or (target.is_gate and target.number == entrance):
            return
        if not target.is_gate:
            self._link.send(MovePoints(target.number))
        elif entrance is not None and target.number in self.board.beyond(entrance):
            self._link.send(SetRoute(entrance, target.number))
        elif self.board.gates[target.number].exits:
            self.choose(target.number)

    def choose(self, entrance: int) -> None:
        """The cursor, if it is in use, goes on to the best exit that is free for the next train."""
        self.entrance, self.worked, self._trial = entrance, None, Trial(self._link, entrance)
        self._offer(entrance)

    def _offer(self, entrance: int) -> None:
        if self.cursor:
            train, reasons = self.train_at(entrance), self.exits()
            wanted = [exit_ for exit_ in train.want.exits if exit_ in reasons] if train and train.want else []
            best = min(wanted or reasons, key=lambda exit_: bool(reasons[exit_]), default=entrance)
            self.cursor = self._offered = Target(True, best)
            self.board.reveal(self.cursor)

    def give_up(self) -> None:
        """The route that was begun. The cursor goes back to its entrance."""
        if self.cursor and self.entrance is not None:
            self.cursor = Target(True, self.entrance)
        self.entrance = None

    def pull(self, target: Target | None) -> None:
        """The right button: takes a route away, or with none, holds the signal or lets it go."""
        if self.entrance is not None:
            self.give_up()
        elif (gate := self.gate_of(target)) and self.is_set(gate) and self.is_in_control:
            self.cancel(target)
        else:
            self.hold(target)

    def cancel(self, target: Target | None) -> None:
        if (gate := self.gate_of(target)) and gate.exits:
            self.entrance, self.worked = None, target
            self._link.send(CancelRoute(gate.number))

    def hold(self, target: Target | None) -> None:
        if (gate := self.gate_of(target)) and gate.kind is GateKind.SIGNAL and gate.signal != NONE:
            self.worked = target
            self._link.send(HoldSignal(gate.signal, gate.signal not in self.state.held))

    def move_cursor(self, towards: tuple[int, int]) -> None:
        """Among the exits while an entrance is chosen, and otherwise among the entrances and points."""
        board = self.board
        if self.entrance is None:
            among = [target for target in board.places if not target.is_gate or board.gates[target.number].exits]
        else:
            among = [Target(True, exit_) for exit_ in board.beyond(self.entrance)]
        self.cursor = board.neighbour(self.cursor, among, towards)
        if self.cursor:
            board.reveal(self.cursor)

    def gate_of(self, target: Target | None) -> Gate | None:
        return self.board.gates[target.number] if target and target.is_gate else None
