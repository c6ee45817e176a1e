"""A real server on loopback, on a thread of this process, and what comes to its port."""

import contextlib
import dataclasses
import itertools
import queue
import socket
import sys
import threading
import time
from unittest.mock import Mock

import msgspec
import numpy as np
import pytest
from pytest import approx
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from common.errors import FatalError, UsageError
from physics.controls import Control
from run.background import in_background
from run.remote import certificate, feed, link, listening
from run.remote.address import Address, new_token, read_address
from run.remote.certificate import fresh_tls
from run.remote.dialing import Lost, look
from run.remote.greeting import VERSION, Hello, Role
from run.remote.joining import Visit
from run.remote.serving import ServeOptions, Server
from run.remote.wire import Batch, encode, read_frame
from run.start import StartOptions
from simulator.commands import SetControl
from tests.display import wait_for
from tests.run.remote.proxy import Proxy


@contextlib.contextmanager
def serving(survey, **options):
    said, opened = [], queue.Queue()
    server = Server(survey, ServeOptions(**options), said.append)
    thread = threading.Thread(target=server.run, args=(opened.put,))
    thread.start()
    try:
        yield opened.get(timeout=60), said
    finally:
        server.stop.set()
        thread.join()


@pytest.fixture(scope="module")
def served(survey):
    with serving(survey) as (address, said):
        yield address, said


def play_until(remote, condition, what):
    heard = []

    def step():
        remote.update(0.0)
        heard.extend(remote.news())
        return condition(heard)

    wait_for(step, what)


def rates_of_the_clock(remote):
    """From each frame to the next, as a window would show it. A busy computer may starve some, which are left out."""
    before, playout = None, remote.playout
    for _ in range(6000):
        time.sleep(1 / 60)
        remote.update(0.0)
        snapshot = playout.at(now_s := time.perf_counter())
        if before and not snapshot.pending_s:
            yield (snapshot.clock_s - before[0]) / (now_s - before[1])
        before = None if snapshot.pending_s else (snapshot.clock_s, now_s)


@contextlib.contextmanager
def seated(address):
    with connect(address.url, proxy=None) as viewer:
        viewer.send(msgspec.msgpack.encode(Hello(VERSION, Role.WATCHER)))
        yield viewer


def test_a_driver_plays_encrypted_through_a_slow_proxy_and_comes_back_after_it_is_cut(survey, monkeypatch):
    monkeypatch.setattr(link, "_REDIAL_S", 0.05)
    with serving(survey, encrypted=True) as (address, said), contextlib.closing(Proxy(address)) as proxy:
        assert read_address(address.url) == address and address.url.startswith("wss://127.0.0.1:")
        remote = Visit(proxy.address, "3d", StartOptions(train="06:00 express to wendlemouth")).join()
        remote.apply(SetControl(Control.THROTTLE, 1.0))
        play_until(remote, lambda _: not remote.snapshot().cab.autopilot, "the handle")
        rates = list(itertools.islice(rates_of_the_clock(remote), 60))
        assert np.percentile(rates, [10, 90]) == approx(1, abs=0.06)
        with pytest.raises(UsageError, match="Somebody else is driving"):
            Visit(address, "3d", StartOptions(train="06:00 Express to Wendlemouth"))
        proxy.cut()
        play_until(remote, lambda _: remote.snapshot().cab.autopilot, "rejoining")
        assert not remote.snapshot().is_guest and said[-1].endswith("Wendlemouth is back")
        assert address.token.encode() not in proxy.passed and b"all_day" not in proxy.passed
        with pytest.raises(Lost):
            look(dataclasses.replace(address, fingerprint=""))
        remote.close()
        direct = Visit(address, "map", StartOptions()).join()
    with pytest.raises(FatalError, match="The host has ended the session"):
        play_until(direct, lambda _: False, "the end")
    assert address.token not in " ".join(said) + repr(address)


def test_a_server_with_another_certificate_is_told_nothing():
    def hear():
        with contextlib.suppress(OSError), fresh_tls()[0].wrap_socket(listener.accept()[0], server_side=True) as line:
            return line.recv(1000)

    with socket.create_server(("127.0.0.1", 0)) as listener:
        heard = in_background("impostor", hear)
        with pytest.raises(FatalError, match="not the one that this address was made for"):
            look(Address("127.0.0.1", listener.getsockname()[1], new_token(), fresh_tls()[1]))
        assert not heard.result()


def test_a_hung_window_leaves_its_train_to_the_autopilot_and_has_it_back_however_late(served, monkeypatch):
    address, said = served
    monkeypatch.setattr(link, "_REDIAL_S", 0.05)
    with contextlib.closing(Visit(address, "3d", StartOptions()).join()) as remote:
        remote.apply(SetControl(Control.THROTTLE, 1.0))
        play_until(remote, lambda _: not remote.snapshot().cab.autopilot, "the handle")
        with monkeypatch.context() as patch:
            patch.setattr(feed, "SILENCE_S", 0.0)
            patch.setattr(link, "GIVES_UP_S", 0.0)
            wait_for(lambda: "the autopilot drives" in " ".join(said), "the drop")
            time.sleep(0.2)
            assert "is back" not in " ".join(said)
        play_until(remote, lambda _: remote.snapshot().cab.autopilot, "rejoining")
        assert not remote.snapshot().is_guest


def test_a_lost_server_is_given_up_with_a_clear_message(served, monkeypatch):
    monkeypatch.setattr(link, "_REDIAL_S", 0.05)
    with contextlib.closing(Proxy(served[0])) as proxy:
        remote = Visit(proxy.address, "map", StartOptions()).join()
        monkeypatch.setattr(link, "GIVES_UP_S", 0.0)
        proxy.cut()
        with pytest.raises(FatalError, match=r"The server at 127\.0\.0\.1:\d+ has been silent"):
            play_until(remote, lambda _: False, "giving up")


def test_it_needs_the_token_and_refuses_web_pages(served):
    address = served[0]
    assert address.host == "127.0.0.1" and look(address).names.route == "VALE"
    with pytest.raises(FatalError, match="does not take this address"):
        look(dataclasses.replace(address, token=new_token()))
    for url, origin in ((f"ws://{address.place}/", None), (address.url, "http://127.0.0.1"), (address.url, "null")):
        with pytest.raises(InvalidStatus, match="403"):
            connect(url, origin=origin, proxy=None)


def test_no_system_proxy_is_used(served, monkeypatch):
    with contextlib.closing(Proxy(served[0])) as proxy:
        for name in ("ws_proxy", "http_proxy", "https_proxy", "all_proxy"):
            monkeypatch.setenv(name, f"http://{proxy.address.place}")
        monkeypatch.setenv("no_proxy", "")
        assert look(served[0]) and not proxy.passed


TOO_LONG = msgspec.msgpack.encode({"seen": 0, "padding": bytes(16_384)})
"""Sound but for its size, and tiny once deflated."""


@pytest.mark.parametrize("rubbish", [b"\xc1", "text", TOO_LONG, [encode(Batch(0)), b""]], ids=range(4))
def test_rubbish_ends_only_its_own_connection(served, rubbish):
    with seated(served[0]) as good, seated(served[0]) as bad:
        with pytest.raises(ConnectionClosed) as ending:
            bad.send(rubbish)
            while True:
                bad.recv(60)
        assert not ending.value.rcvd or "heard nothing" not in ending.value.rcvd.reason
        good.send(encode(Batch(read_frame(good.recv(60)).number)))
        assert read_frame(good.recv(60)).trains
        good.send(encode(Batch(0, is_leaving=True)))


@pytest.mark.parametrize("is_pings", [False, True])
def test_a_flood_is_read_no_faster_than_its_ration(served, is_pings):
    """The ration is 100 a second after the first 200, so a goodbye behind 300 others takes a second to be heard."""
    with seated(served[0]) as flooder:
        began_s = time.monotonic()
        for _ in range(300):
            flooder.ping() if is_pings else flooder.send(encode(Batch(0)))
        flooder.send(encode(Batch(0, is_leaving=True)))
        list(flooder)
    assert time.monotonic() - began_s > 0.9


def test_silent_strangers_make_way_for_a_player(served, monkeypatch):
    monkeypatch.setattr(listening, "_CALLS_PER_S", 0.001)
    address = served[0]
    with contextlib.ExitStack() as stack:
        count = listening.MOST_STRANGERS + 1
        strangers = [
            stack.enter_context(socket.create_connection((address.host, address.port), 60)) for _ in range(count)
        ]
        strangers[-1].sendall(b"\x00\xff not HTTP\r\n\r\n")
        assert look(address)
        with contextlib.suppress(ConnectionResetError):
            assert strangers[0].recv(1) == b""


@pytest.mark.skipif(sys.platform == "darwin", reason="it has only one loopback address")
def test_one_computers_strangers_do_not_push_out_anothers(served):
    place = served[0].host, served[0].port
    with contextlib.ExitStack() as stack:
        friend = stack.enter_context(socket.create_connection(place, 60, ("127.0.0.2", 0)))
        for _ in range(listening.MOST_STRANGERS):
            stack.enter_context(socket.create_connection(place, 60))
        assert look(served[0])
        stack.enter_context(connect(served[0].url, sock=friend))


def test_a_disk_too_full_for_the_certificate_is_a_clear_message(monkeypatch):
    monkeypatch.setattr(certificate.Path, "write_bytes", Mock(side_effect=OSError(28, "No space left on device")))
    with pytest.raises(FatalError, match="certificate cannot be written: No space"):
        fresh_tls()


def test_beyond_loopback_it_encrypts_unasked_and_limits_how_often_one_may_call(survey, monkeypatch):
    assert not any(map(listening.is_loopback, ("0.0.0.0", "::", "192.0.2.1", "localhost.invalid")))
    monkeypatch.setattr(listening, "is_loopback", lambda host: False)
    monkeypatch.setattr(listening, "_CALLS_PER_S", 0.001)
    with serving(survey) as (address, _):
        assert address.fingerprint and look(address)
        with pytest.raises(Lost):
            look(address)


def test_a_port_in_use_is_a_clear_message(survey, served):
    with pytest.raises(FatalError, match=r"cannot listen at 127\.0\.0\.1"):
        Server(survey, ServeOptions(port=served[0].port), print).run(print)


TOKEN = "t" * 22


@pytest.mark.parametrize(
    "text",
    ["", "ws://127.0.0.1:1", f"ws://a.invalid:1/{TOKEN}", f"wss://a.invalid:1/{TOKEN}", f"ws://[::1]:70000/{TOKEN}"],
)
def test_an_address_that_is_cut_short_or_unsafe_is_refused_unquoted(text):
    with pytest.raises(UsageError) as refusal:
        read_address(text)
    assert TOKEN not in str(refusal.value)


def test_an_address_survives_being_pasted():
    assert read_address(f" <WS://localhost:80/{TOKEN[:9]}\r\n{TOKEN[9:]}>. ").url == f"ws://127.0.0.1:80/{TOKEN}"
    assert read_address(f"footplate-run drive --connect ws://127.0.0.1:80/{TOKEN}\n").token == TOKEN
