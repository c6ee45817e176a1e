"""What both ends do with the websockets library's protocol, which they use without its networking.

That way each end reads only as fast as it chooses, pings included, and no system proxy or redirect is ever followed.
"""

from websockets.frames import CTRL_OPCODES, Frame, Opcode
from websockets.protocol import Protocol

from run.remote.greeting import Rubbish


def messages_in(protocol: Protocol) -> list[bytes]:
    """Of what it has been fed since the last call. A ping or the like is an empty one, so that it is rationed too."""
    return [_whole(event) for event in protocol.events_received() if isinstance(event, Frame)]


def bytes_out(protocol: Protocol) -> bytes:
    return b"".join(protocol.data_to_send())


def _whole(frame: Frame) -> bytes:
    if frame.opcode in CTRL_OPCODES:
        return b""
    if frame.opcode != Opcode.BINARY or not frame.fin:
        raise Rubbish("a message is text, or in pieces")
    return bytes(frame.data)
