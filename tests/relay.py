"""A faulty network between clients and the tests' own PostgreSQL server."""

import socket
import threading
from contextlib import suppress
from functools import partial


class Relay:
    """Set `cut` to lose the next commit's "request" or "answer", or to "stall" in the middle of a checkpoint."""

    def __init__(self, port):
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.server_port = port
        self.cut = None
        self.delayed = []
        """Each delivers what a cut has held back."""
        self.flowing = threading.Event()
        """A stall lasts until it is set."""
        self.ends = set()
        threading.Thread(target=self.accept, daemon=True).start()

    def route(self, url):
        return url.replace(f":{self.server_port}/", f":{self.listener.getsockname()[1]}/")

    def sever(self):
        """Cut every connection, whatever it is doing."""
        for end in list(self.ends):
            with suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)

    def close(self):
        with self.listener:
            self.listener.shutdown(socket.SHUT_RDWR)
        self.sever()
        self.flowing.set()

    def accept(self):
        with suppress(OSError):
            while True:
                threading.Thread(target=self.serve, args=self.listener.accept()[:1], daemon=True).start()

    def serve(self, client):
        with client, suppress(OSError), socket.create_connection(("127.0.0.1", self.server_port)) as server:
            for end in (client, server):
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
                self.ends.add(end)
            requests = threading.Thread(target=self.forward, args=(client, server), daemon=True)
            requests.start()
            self.forward(server, client)
            requests.join()
            self.ends -= {client, server}

    def forward(self, source, target):
        with suppress(OSError):
            while data := source.recv(1 << 20):
                is_commit = (
                    b"sign_receipt\0" in data or b"expect count_" in data
                )  # Not every transaction ends with a COMMIT.
                if self.cut == "request" and is_commit:
                    self.cut = None
                    self.delayed.append(partial(target.sendall, data))
                    return source.shutdown(socket.SHUT_RDWR)
                if self.cut == "answer" and is_commit:
                    self.cut = target
                elif self.cut is source:
                    self.cut = None
                    break
                if self.cut == "stall" and (middle := data.find(b"add_chunk\0")) >= 0:
                    target.sendall(data[:middle])
                    self.cut, data = None, data[middle:]
                    self.flowing.wait()
                target.sendall(data)
        with suppress(OSError):
            target.shutdown(socket.SHUT_RDWR)
        return None
