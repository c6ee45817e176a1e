"""The planner's state in the menu: what is ordered on one route, the latest plan, and the train to drive. No drawing.

Plans come from a `footplate-run plan --follow` child, which keeps the route's graphs between one order and the next.
The last plan stays on show until the next has come, and orders given meanwhile are answered as one.
"""

import contextlib
import json
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import msgspec

from common.atomic import write_whole
from common.clock import hour_and_minute
from common.folders import plans_folder
from common.service_plans import READY_S, DayPlan, Order, Refusal, Service, Train, money_text
from menu.children import RUN, in_utf8
from menu.kinds.kind import Start
from menu.latest import Latest
from msts.content import Content
from msts.path import PathNode, TrainPath


class _Child:
    def __init__(self, run: Sequence[str], route: Path) -> None:
        command, pipe = [*run, "plan", str(route), "--json", "--follow"], subprocess.PIPE
        self._process = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.STDOUT, env=in_utf8())

    def ask(self, order: Order) -> DayPlan | Refusal:
        """Waits for the answer. A child that ends has its last words quoted."""
        process, said = self._process, list[str]()
        assert process.stdin and process.stdout
        with contextlib.suppress(OSError, ValueError):
            process.stdin.write(json.dumps(msgspec.to_builtins(order)).encode() + b"\n")
            process.stdin.flush()
        with contextlib.suppress(OSError, ValueError):
            for line in process.stdout:
                if line.startswith(b'{"'):
                    answer = json.loads(line)
                    return Refusal(answer["error"]) if "error" in answer else msgspec.convert(answer, DayPlan)
                said.append(line.decode(errors="replace").strip())
        return Refusal(" ".join(said[-3:]).strip() or "The planner ended unexpectedly.")

    @property
    def has_ended(self) -> bool:
        return self._process.poll() is not None

    def close(self) -> None:
        self._process.kill()
        self._process.wait()
        for pipe in filter(None, (self._process.stdin, self._process.stdout)):
            with contextlib.suppress(OSError):
                pipe.close()


class Planning:
    def __init__(self, content: Content, run: Sequence[str] = RUN) -> None:
        self.content, self.error = content, ""
        self.plan: DayPlan | None = None
        self.start: Start | None = None
        """Of the chosen train. It has options once the plan is exported."""
        self._run, self._folder = run, plans_folder(content.route)
        self._child, self._answers = _Child(run, content.route), Latest(self._ask)
        self._wanted = _last_order(self._folder)
        self._answered: Order | None = None
        self._is_leaving = False
        self._chosen: tuple[int | None, int | None] = None, None
        """The service's number and the slot. With none, the one that earns the most."""

    @property
    def is_busy(self) -> bool:
        return self._wanted != self._answered

    @property
    def order(self) -> Order:
        """As the player has left it, with the planner's own choices where none has been made."""
        made, wanted = self.plan.order if self.plan else Order(), self._wanted
        return msgspec.structs.replace(wanted, trains=wanted.trains or made.trains, homes=wanted.homes or made.homes)

    @property
    def chosen(self) -> tuple[Service, Train] | None:
        if not self.plan or not self.plan.services:
            return None
        number, slot = self._chosen
        service = max(self.plan.services, key=lambda each: (each.number == number, each.earnings))
        return service, max(enumerate(service.trains), key=lambda each: (each[0] == slot, each[1].earnings))[1]

    @property
    def timetable(self) -> str | None:
        return self.plan.timetable if self.plan and not (self.is_busy or self.error) else None

    def update(self) -> None:
        if not self.is_busy or (answer := self._answers.get(self._wanted)) is None:
            return
        self._answered, self.error = self._wanted, answer.error if isinstance(answer, Refusal) else ""
        self._answers.forget()
        if isinstance(answer, DayPlan):
            self.plan = answer
            self._describe()
        elif not self.plan and self._wanted != Order():  # What was remembered names something that has gone.
            self.begin_afresh()

    def change(self, **changes: Any) -> None:
        self._wanted = msgspec.structs.replace(self.order, export=None, **changes)

    def toggle(self, field: str, name: str) -> None:
        """Puts a name into the order's homes or closed lines, or takes it out. One home always stays."""
        names = getattr(self.order, field)
        names = tuple(each for each in names if each != name) if name in names else (*names, name)
        if names or field != "homes":
            self.change(**{field: names})

    def begin_afresh(self) -> None:
        self._wanted, self._answered = Order(), None

    def choose(self, service: int, slot: int | None = None) -> None:
        self._chosen = service, slot
        self._describe()

    def export(self) -> None:
        """Into the player's own folder, with the order for next time. `timetable` has it once it is written."""
        self._wanted, self._answered = msgspec.structs.replace(self._wanted, export=str(self._folder)), None
        with contextlib.suppress(OSError, ValueError):  # The export's own failure says what is wrong.
            write_whole(
                _order_file(self._folder), msgspec.json.encode(msgspec.structs.replace(self.order, export=None))
            )

    def get_ready(self) -> bool:
        """Call it every frame from when Drive is pressed. It exports the plan, and is true once that is over."""
        if not (self._is_leaving and self._wanted.export):
            self.export()
        self._is_leaving = self.is_busy
        return not self.is_busy

    def close(self) -> None:
        self._child.close()

    def _ask(self, order: Order) -> DayPlan | Refusal:
        if self._child.has_ended and self.plan:
            self._child.close()
            self._child = _Child(self._run, self.content.route)
        return self._child.ask(order)

    def _describe(self) -> None:
        self.start = _start_of(self.plan, *self.chosen) if self.plan and self.chosen else None


def title_of(train: Train) -> str:
    return f"{hour_and_minute(train.calls[0].departure_s)} {train.calls[0].station} to {train.calls[-1].station}"


def _start_of(plan: DayPlan, service: Service, train: Train) -> Start:
    points_m = service.points_m[:: 1 if train.calls[0].station == service.stops[0] else -1]
    nodes = (PathNode((x, 0.0, z), next_main=n if n < len(points_m) else None) for n, (x, z) in enumerate(points_m, 1))
    return Start(
        {"timetable": plan.timetable, "train": train.name} if plan.timetable else {},
        f"One train of a day that is planned to earn {money_text(plan.earnings)}. "
        f"Yours should take {money_text(train.earnings)} of that.",
        path=TrainPath(train.name, train.calls[0].station, train.calls[-1].station, tuple(nodes)),
        time_s=train.calls[0].departure_s - READY_S,
        consist=f"{service.consist}.con",
        is_planned=True,
    )


def _order_file(folder: Path) -> Path:
    return folder / "Last order.json"


def _last_order(folder: Path) -> Order:
    try:
        return msgspec.structs.replace(msgspec.json.decode(_order_file(folder).read_bytes(), type=Order), export=None)
    except (OSError, ValueError, RecursionError):
        return Order()
