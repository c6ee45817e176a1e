"""A slow, uneven line to a server on loopback."""

import contextlib
import dataclasses
import queue
import random
import socket
import threading
import time


class Proxy:
    """Passes bytes on late, by 100 ms and up to 100 more, and notes them."""

    def __init__(self, address):
        self._listener, self._to = socket.create_server(("127.0.0.1", 0)), (address.host, address.port)
        self.address = dataclasses.replace(address, port=self._listener.getsockname()[1])
        self.sockets, self.passed, self._chance = [], bytearray(), random.Random(1)
        self.packets = 0
        threading.Thread(target=self._accept, daemon=True).start()

    def cut(self):
        while self.sockets:
            with contextlib.suppress(OSError), self.sockets.pop() as each:
                each.shutdown(socket.SHUT_RDWR)

    def close(self):
        self._listener.close()
        self.cut()

    def _accept(self):
        with contextlib.suppress(OSError):
            while True:
                ends = self._listener.accept()[0], socket.create_connection(self._to)
                self.sockets += ends
                for source, sink in (ends, ends[::-1]):
                    waiting = queue.Queue()
                    sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
                    threading.Thread(target=self._take, args=(source, waiting), daemon=True).start()
                    threading.Thread(target=self._give, args=(sink, waiting), daemon=True).start()

    def _take(self, source, waiting):
        with contextlib.suppress(OSError):
            while data := source.recv(65536):
                self.passed += data
                self.packets += -(-len(data) // 1400)
                waiting.put((time.monotonic() + 0.1 + self._chance.uniform(0, 0.1), data))
        waiting.put(None)

    def _give(self, sink, waiting):
        with contextlib.suppress(OSError):
            for due_s, data in iter(waiting.get, None):
                time.sleep(max(due_s - time.monotonic(), 0))
                sink.sendall(data)
            sink.shutdown(socket.SHUT_WR)
