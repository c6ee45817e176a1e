"""`drive --connect`: looks at what the server runs, finds that in this computer's content, and takes a seat.

visit = Visit(address, view, options)    # `visit.start` is a start like any other
simulator = visit.join()                 # once the kernels are loaded
"""

import contextlib
import hmac
import secrets
import time
from typing import TYPE_CHECKING

from common.atomic import write_whole
from common.errors import FatalError, UsageError
from common.folders import data_folder
from demo.install import Progress
from msts.names import find_name
from run.remote.address import Address
from run.remote.contents import own_start
from run.remote.dialing import PATIENCE_S, look
from run.remote.greeting import ROLE_OF_VIEW, VERSION, Hello, Role, Welcome
from run.start import StartOptions
from simulator.scenario import Scenario

if TYPE_CHECKING:
    from run.remote.remote_simulator import RemoteSimulator

_OWN_OPTIONS = ("route", "timetable", "train")


class Visit:
    def __init__(self, address: Address, view: str, given: StartOptions, progress: Progress | None = None) -> None:
        if any(value is not None for name, value in vars(given).items() if name not in _OWN_OPTIONS):
            raise UsageError("The server chooses the start. With --connect, give only ROUTE, --timetable and --train.")
        role = ROLE_OF_VIEW[view]
        if given.train is not None and role != Role.DRIVER:
            raise UsageError("--train chooses a train to drive, so it goes only with the 3D view.")
        welcome = look(address)
        working = None if given.train is None else _working_named(given.train, welcome)
        self._address, self._hello = address, Hello(VERSION, role, working, _player(address), secrets.token_bytes(16))
        self.start, self._differences = own_start(welcome.names, welcome.digests, given, progress)

    def join(self) -> "RemoteSimulator":
        return take_seat(self._address, self._hello, self.start.scenario, self._differences)


def take_seat(address: Address, hello: Hello, scenario: Scenario, first_news: str = "") -> "RemoteSimulator":
    """It waits until there is enough to show."""
    from run.remote.asking import Asking  # These name the simulator's queries, some of which come with kernels.
    from run.remote.feed import Feed
    from run.remote.frames import Catalogue
    from run.remote.link import Link
    from run.remote.remote_simulator import RemoteSimulator

    asking = Asking(is_3d=hello.role == Role.DRIVER)
    feed = Feed(Catalogue(scenario), asking)
    feed.news.extend(filter(None, [first_news]))
    link, until_s = Link(address, hello, feed), time.monotonic() + 3 * PATIENCE_S
    while not link.failure and time.monotonic() < until_s:
        if not feed.arrivals:
            time.sleep(0.01)
        elif asking.has_enough((first := feed.arrivals.popleft()).answers):
            return RemoteSimulator(feed, asking, link, first)
    link.close()
    raise link.failure or FatalError(f"The server at {address.place} sends nothing to show.")


def _working_named(name: str, welcome: Welcome) -> int:
    offers = sorted(welcome.offers, key=lambda each: each.is_taken and not each.is_kept)  # Names can repeat.
    offer = offers[find_name(name, "train", [each.name for each in offers])]
    if offer.is_taken and not offer.is_kept:
        raise UsageError(f"Somebody else is driving {offer.name}. Choose another train.")
    return offer.working


def _player(address: Address) -> bytes:
    """The same each time that this computer joins this server, and of no use to it with any other."""
    file, secret = data_folder() / "Network key", secrets.token_bytes(32)
    with contextlib.suppress(OSError):  # Without it, only a viewer that has kept running gets its train back.
        if not file.exists():
            write_whole(file, secret)
        secret = file.read_bytes()
    return hmac.digest(secret, address.token.encode(), "sha256")
