"""The URL that a server prints and a viewer is given. Whoever has it may join, so no message ever quotes it.

ws://127.0.0.1:PORT/TOKEN           on one computer
wss://HOST:PORT/TOKEN/FINGERPRINT   encrypted; the fingerprint is the SHA-256 of the server's certificate
"""

import base64
import hashlib
import ipaddress
import re
import secrets
from dataclasses import dataclass, field

from common.errors import UsageError

LOOPBACK = "127.0.0.1"

_URL = re.compile(
    r"(?P<scheme>(?i:wss?))://(?P<host>[\w.-]{1,253}|\[[\da-fA-F:.]{2,45}\]):(?P<port>\d{1,5})"
    r"/(?P<token>[\w-]{22})(?:/(?P<fingerprint>[\w-]{43}))?/?",
    re.ASCII,
)


@dataclass(frozen=True)
class Address:
    host: str
    port: int
    token: str = field(repr=False)
    fingerprint: str = ""
    """Empty if the line is not encrypted."""

    @property
    def place(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"

    @property
    def url(self) -> str:
        if self.fingerprint:
            return f"wss://{self.place}/{self.token}/{self.fingerprint}"
        return f"ws://{self.place}/{self.token}"


def read_address(text: str) -> Address:
    """It may be the server's whole line, and have been wrapped or quoted on its way through a chat or a mail."""
    found = _URL.fullmatch("".join(text.split("--connect", 1)[-1].split()).strip("=\"'<>.`"))
    is_encrypted = bool(found and found["scheme"].lower() == "wss")
    if not found or is_encrypted != bool(found["fingerprint"]) or not 0 < int(found["port"]) < 2**16:
        raise UsageError("That is not a whole Footplate address. Copy all of the host's line, from ws:// or wss:// on.")
    host = numeric_if_local(found["host"].strip("[]"))
    if not is_encrypted and not is_loopback(host):
        raise UsageError("An address on another computer must be encrypted, and so begins with wss://.")
    return Address(host, int(found["port"]), found["token"], found["fingerprint"] or "")


def numeric_if_local(host: str) -> str:
    return LOOPBACK if host.lower() == "localhost" else host


def is_loopback(host: str) -> bool:
    """No name is: it could lead anywhere."""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


def new_token() -> str:
    return secrets.token_urlsafe(16)


def fingerprint_of(certificate_der: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(certificate_der).digest()).decode().rstrip("=")
