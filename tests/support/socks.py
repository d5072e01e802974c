"""A SOCKS5 proxy on loopback. It takes every connection to one stand-in, whatever host was asked for."""

import socket
import socketserver
import threading
from multiprocessing.connection import wait
from urllib.parse import urlsplit


class SocksProxy(socketserver.ThreadingTCPServer):
    daemon_threads = True

    def __init__(self, destination):
        super().__init__(("127.0.0.1", 0), _Relay)
        self.destination, self.hosts = ("127.0.0.1", urlsplit(destination).port), []
        self.speaks_socks = True
        self.address = f"127.0.0.1:{self.server_address[1]}"
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def make_the_only_proxy(self, monkeypatch, scheme):
        for name in ("http_proxy", "https_proxy", "no_proxy", "all_proxy"):
            monkeypatch.delenv(name, raising=False)
            monkeypatch.delenv(name.upper(), raising=False)
        monkeypatch.setenv("ALL_PROXY", f"{scheme}://{self.address}")

    def close(self):
        self.shutdown()
        self.server_close()


class _Relay(socketserver.StreamRequestHandler):
    def handle(self):
        version, methods = self.rfile.read(2)
        self.rfile.read(methods)
        assert version == 5
        if not self.server.speaks_socks:
            self.wfile.write(b"HTTP/1.1 400 Bad Request\r\n\r\n")
            return
        self.wfile.write(b"\5\0")
        assert self.rfile.read(4) == b"\5\1\0\3", "only a connection to a named host is served"
        (length,) = self.rfile.read(1)
        self.server.hosts.append(self.rfile.read(length + 2)[:length].decode())
        self.wfile.write(b"\5\0\0\1" + bytes(6))
        with socket.create_connection(self.server.destination) as upstream:
            _relay(self.connection, upstream)


def _relay(client, upstream):
    while True:
        for ready in wait([client, upstream]):
            data = ready.recv(2**16)
            if not data:
                return
            (upstream if ready is client else client).sendall(data)
