"""A viewer's `Line` to a server. It connects directly, and checks the certificate before it gives the token.

One thread uses it. `look` asks what a server is running without joining.
"""

import contextlib
import secrets
import socket
import ssl
import time

import msgspec
from websockets.client import ClientProtocol
from websockets.extensions.permessage_deflate import ClientPerMessageDeflateFactory
from websockets.frames import CloseCode
from websockets.protocol import State
from websockets.uri import parse_uri

from common.errors import FatalError
from run.remote.address import Address, fingerprint_of
from run.remote.greeting import VERSION, Hello, Rubbish, Welcome, as_text, decoded
from run.remote.sockets import bytes_out, messages_in

LARGEST_MESSAGE_BYTES = 4 * 2**20
PATIENCE_S = 8.0

_READ_BYTES = 4096
"""Few, since all that they hold is inflated at once."""
_WORTH_ANOTHER_TRY = (CloseCode.NORMAL_CLOSURE, CloseCode.TRY_AGAIN_LATER)
_WELCOME = msgspec.msgpack.Decoder(Welcome)


class Lost(FatalError):
    """The line is down, and may come back. Any other `FatalError` from here is final."""


class Line:
    def __init__(self, address: Address, hello: Hello) -> None:
        self._address = address
        uri, extensions = parse_uri(f"ws://{address.place}/{address.token}"), [ClientPerMessageDeflateFactory()]
        self._protocol = ClientProtocol(uri, extensions=extensions, max_size=LARGEST_MESSAGE_BYTES)
        try:
            self._socket = _opened(address)
        except (OSError, UnicodeError) as error:
            reason = (
                "no encrypted line could be made"
                if isinstance(error, ssl.SSLError)
                else getattr(error, "strerror", None)
            )
            raise Lost(f"No Footplate server answers at {address.place} ({reason or error}).") from error
        try:
            self._shake_hands()
            self.send(msgspec.msgpack.encode(hello))
        except BaseException:
            self._socket.close()
            raise

    def send(self, message: bytes) -> None:
        if self._protocol.state is State.OPEN:
            self._protocol.send_binary(message)
            self._flush()

    def receive(self, timeout_s: float) -> list[bytes]:
        """Whatever comes within that time, as soon as anything does. Some may be empty."""
        if self._protocol.state is not State.OPEN:
            raise self._ending()
        self._read(timeout_s)
        return messages_in(self._protocol)

    def close(self) -> None:
        with self._socket, contextlib.suppress(Lost):
            if self._protocol.state is State.OPEN:
                self._protocol.send_close(CloseCode.NORMAL_CLOSURE)
                self._flush()

    def _shake_hands(self) -> None:
        protocol, until_s = self._protocol, time.monotonic() + PATIENCE_S
        protocol.send_request(protocol.connect())
        self._flush()
        while protocol.state is State.CONNECTING and not protocol.handshake_exc and time.monotonic() < until_s:
            self._read(1.0)
        if getattr(getattr(protocol.handshake_exc, "response", None), "status_code", None) == 403:
            raise FatalError(
                f"The server at {self._address.place} does not take this address. "
                "It makes a new one each time that it starts: ask the host for it."
            )
        if protocol.state is not State.OPEN:
            raise Lost(f"What answers at {self._address.place} is not a Footplate server.")

    def _read(self, timeout_s: float) -> None:
        try:
            self._socket.settimeout(timeout_s)
            data = self._socket.recv(_READ_BYTES)
        except TimeoutError:
            return
        except OSError:
            data = b""
        if not data:
            raise self._ending()
        self._protocol.receive_data(data)

    def _flush(self) -> None:
        try:
            self._socket.settimeout(PATIENCE_S)
            self._socket.sendall(bytes_out(self._protocol))
        except OSError as error:
            raise self._ending() from error

    def _ending(self) -> FatalError:
        if (close := self._protocol.close_rcvd) and close.reason:
            return (Lost if close.code in _WORTH_ANOTHER_TRY else FatalError)(as_text(close.reason))
        return Lost(f"The line to the server at {self._address.place} has gone down.")


def look(address: Address) -> Welcome:
    until_s = time.monotonic() + 2 * PATIENCE_S
    with contextlib.closing(Line(address, Hello(VERSION))) as line:
        try:
            while time.monotonic() < until_s:
                for message in filter(None, line.receive(1.0)):
                    return decoded(_WELCOME, message)
        except Rubbish as error:
            raise sent_rubbish(address, error) from error
    raise Lost(f"The server at {address.place} does not answer.")


def sent_rubbish(address: Address, error: Rubbish) -> FatalError:
    return FatalError(f"The server at {address.place} has sent what no Footplate would: {error}.")


def _opened(address: Address) -> socket.socket:
    plain = socket.create_connection((address.host, address.port), PATIENCE_S)
    plain.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    if not address.fingerprint:
        return plain
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.minimum_version = ssl.TLSVersion.TLSv1_3
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE  # The fingerprint stands in for both.
    secure = context.wrap_socket(plain)
    if not secrets.compare_digest(fingerprint_of(secure.getpeercert(binary_form=True) or b""), address.fingerprint):
        secure.close()
        raise FatalError(
            f"The server at {address.place} is not the one that this address was made for, and has been told nothing. "
            "If the host has started it again, ask for the new address."
        )
    return secure
