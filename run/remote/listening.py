"""The server's sockets. A `Listener` lets in those who have the token, and passes their messages to the `Room`.

Nothing that a connection does can hold up another: reading slows to a ration, writing never waits, and one that does
not take what it is sent is cut off. Until it has said hello, a connection is a *stranger*. There may be only a few,
for a few seconds each, and the computer that has most loses its oldest to a new one. Where others can call, none may
do so too often. On loopback that would only let one program lock out the players.
"""

import asyncio
import contextlib
import ipaddress
import secrets
import socket
import ssl
import time
from collections import Counter
from collections.abc import AsyncIterator
from http import HTTPStatus

import psutil
from websockets.extensions.permessage_deflate import ServerPerMessageDeflateFactory
from websockets.frames import CloseCode
from websockets.http11 import Request
from websockets.protocol import State
from websockets.server import ServerProtocol

from common.errors import FatalError
from run.remote.address import Address, is_loopback, new_token, numeric_if_local
from run.remote.greeting import Rubbish
from run.remote.ration import Ration
from run.remote.room import Room
from run.remote.sockets import bytes_out, messages_in

LARGEST_MESSAGE_BYTES = 16_384
MOST_STRANGERS = 32

_STRANGER_S, _LAST_WORDS_S = 8.0, 1.0
_READ_BYTES = 2048
_BYTES_PER_S, _MESSAGES_PER_S = 32_000, 100
_CALLS_PER_S, _CALLS_BURST_S, _MOST_CALLERS = 10, 10.0, 1000
_MOST_UNSENT_BYTES = 4 * 2**20
_LONGEST_REASON_BYTES = 123


class Connection:
    """As the room's `Outlet`."""

    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        deflate = ServerPerMessageDeflateFactory(compress_settings={"level": 1})
        self._protocol = ServerProtocol(origins=[None], extensions=[deflate], max_size=LARGEST_MESSAGE_BYTES)
        self._reader, self._writer, self._transport = reader, writer, writer.transport
        self._bytes, self._messages = Ration(_BYTES_PER_S, 2.0), Ration(_MESSAGES_PER_S, 2.0)

    def send(self, message: bytes) -> None:
        if self._protocol.state is State.OPEN:
            self._protocol.send_binary(message)
            self._flush()

    def close(self, reason: str, *, is_final: bool) -> None:
        if self._protocol.state is State.OPEN:
            reason = reason.encode()[:_LONGEST_REASON_BYTES].decode(errors="ignore")
            self._protocol.send_close(CloseCode.GOING_AWAY if is_final else CloseCode.TRY_AGAIN_LATER, reason)
            self._flush()
        asyncio.get_running_loop().call_later(_LAST_WORDS_S, self.cut_off)

    def cut_off(self) -> None:
        self._transport.abort()

    async def shake_hands(self, token: str, tls: ssl.SSLContext | None) -> bool:
        if tls:
            await self._writer.start_tls(tls)
        while not (events := self._protocol.events_received()):
            if not await self._read() or self._protocol.handshake_exc:
                return False
        request = events[0]
        assert isinstance(request, Request)
        if secrets.compare_digest(request.path.encode(errors="replace"), f"/{token}".encode()):
            self._protocol.send_response(self._protocol.accept(request))  # Which refuses a web page, by its Origin.
        else:
            self._protocol.send_response(self._protocol.reject(HTTPStatus.FORBIDDEN, "The token is wrong.\n"))
        self._flush()
        return self._protocol.state is State.OPEN

    async def messages(self) -> AsyncIterator[bytes]:
        while self._protocol.state is State.OPEN and await self._read():
            for message in messages_in(self._protocol):
                if message:
                    yield message
                self._bytes.spend(len(message), time.perf_counter())  # Again, as it may have been much inflated.
                await _spent(self._messages, 1)

    async def linger(self) -> None:
        """Closing with bytes unread would reset the line, and the other end might lose our last words."""
        while await self._read():
            self._protocol.events_received()

    async def _read(self) -> bool:
        if not (data := await self._reader.read(_READ_BYTES)) or self._transport.is_closing():
            return False
        self._protocol.receive_data(data)
        self._flush()
        await _spent(self._bytes, len(data))
        return True

    def _flush(self) -> None:
        data, transport = bytes_out(self._protocol), self._writer.transport
        if transport.get_write_buffer_size() > _MOST_UNSENT_BYTES:
            self.cut_off()
        elif data and not self._transport.is_closing():
            transport.write(data)
        if self._protocol.close_expected() and self._protocol.eof_sent and not transport.is_closing():
            transport.close()


class Listener:
    def __init__(self, room: Room) -> None:
        self._room, self._token = room, new_token()
        self._tls: ssl.SSLContext | None = None
        self._strangers: dict[Connection, str] = {}
        """With the computer that each is from, the oldest first."""
        self._callers: dict[str, Ration] = {}
        self._tasks: dict[Connection, asyncio.Task[None] | None] = {}

    @contextlib.asynccontextmanager
    async def listening(self, host: str, port: int, *, encrypted: bool = False) -> AsyncIterator[Address]:
        """Beyond loopback it is `encrypted` whatever is asked."""
        host, fingerprint = numeric_if_local(host), ""
        if encrypted or not is_loopback(host):
            from run.remote.certificate import fresh_tls

            self._tls, fingerprint = fresh_tls()
        listener = _bound(host, port)
        server = await asyncio.start_server(self._serve, sock=listener, limit=_READ_BYTES)
        try:
            yield Address(name_to_give(host), listener.getsockname()[1], self._token, fingerprint)
        finally:
            server.close()
            self._room.close()
            for connection in self._strangers:
                connection.cut_off()
            if tasks := list(filter(None, self._tasks.values())):
                await asyncio.wait(tasks, timeout=2 * _LAST_WORDS_S)

    async def _serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        caller = (writer.get_extra_info("peername") or [""])[0]
        if self._tls and self._calls_too_often(caller):
            writer.transport.abort()
            return
        connection = Connection(reader, writer)
        self._tasks[connection] = asyncio.current_task()
        self._strangers[connection] = caller
        self._thin_out_strangers()
        try:
            with contextlib.suppress(OSError, asyncio.CancelledError):  # A timeout is an OSError.
                writer.get_extra_info("socket").setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
                async with asyncio.timeout(_STRANGER_S) as deadline:
                    if await connection.shake_hands(self._token, self._tls):
                        await self._converse(connection, deadline)
                    connection.close("", is_final=False)
                    await connection.linger()
        finally:
            connection.cut_off()
            del self._tasks[connection]
            self._strangers.pop(connection, None)

    def _thin_out_strangers(self) -> None:
        if len(strangers := self._strangers) > MOST_STRANGERS:
            counts = Counter(strangers.values())
            oldest = max(strangers, key=lambda each: counts[strangers[each]])
            del strangers[oldest]
            oldest.cut_off()

    def _calls_too_often(self, host: str) -> bool:
        now_s = time.perf_counter()
        ration = self._callers[host] = self._callers.pop(host, Ration(_CALLS_PER_S, _CALLS_BURST_S))
        if len(self._callers) > _MOST_CALLERS:
            del self._callers[next(iter(self._callers))]
        if ration.wait_s(now_s):
            return True
        ration.spend(1, now_s)
        return False

    async def _converse(self, connection: Connection, deadline: asyncio.Timeout) -> None:
        member = None
        try:
            async for message in connection.messages():
                if member:
                    await asyncio.sleep(self._room.hear(member, connection, message, time.perf_counter()))
                elif connection in self._strangers and (
                    member := self._room.greet(connection, message, time.perf_counter())
                ):
                    deadline.reschedule(None)
                    del self._strangers[connection]
                else:
                    return
        except Rubbish as error:
            connection.close(f"The server cannot read what this viewer sends: {error}", is_final=True)
        finally:
            if member:
                self._room.lose(member, connection, time.perf_counter())


def name_to_give(host: str) -> str:
    """For one that means every address, the first by which others on the local network could reach this computer."""
    if host not in ("0.0.0.0", "::"):
        return host
    up = [name for name, card in psutil.net_if_stats().items() if card.isup]
    cards = psutil.net_if_addrs()
    own = (
        ipaddress.ip_address(each.address)
        for name in up
        for each in cards.get(name, ())
        if each.family == socket.AF_INET
    )
    usable = [str(each) for each in own if not (each.is_loopback or each.is_link_local)]
    return min(usable, key=lambda each: not each.startswith("192.168."), default=socket.gethostname())


def _bound(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, dualstack_ipv6=host == "::")
    except (OSError, ValueError, TypeError) as error:
        reason = str(getattr(error, "strerror", None) or error).partition(" (while")[0]
        advice = " Without --port, a free one is picked." * bool(port)
        raise FatalError(f"The server cannot listen at {host}, port {port}: {reason}.{advice}") from error


async def _spent(ration: Ration, amount: float) -> None:
    ration.spend(amount, time.perf_counter())
    await asyncio.sleep(ration.wait_s(time.perf_counter()))
