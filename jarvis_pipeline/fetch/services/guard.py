"""Keeping a model's URL away from this machine and its network."""

import ipaddress
import socket
from typing import Any

import urllib3
from requests.adapters import HTTPAdapter
from urllib3.connection import HTTPConnection, HTTPSConnection

from jarvis_core.errors import JarvisError

_NAT64 = ipaddress.ip_network("64:ff9b::/96")


def is_public(address: str) -> bool:
    parsed = ipaddress.ip_address(address.partition("%")[0])
    if isinstance(parsed, ipaddress.IPv6Address):
        translated = ipaddress.IPv4Address(int(parsed) & 0xFFFFFFFF) if parsed in _NAT64 else None
        parsed = parsed.ipv4_mapped or parsed.sixtofour or translated or parsed
    site_local = isinstance(parsed, ipaddress.IPv6Address) and parsed.is_site_local
    return parsed.is_global and not (parsed.is_multicast or parsed.is_reserved or site_local)


def require_public(url: str) -> None:
    host = (urllib3.util.parse_url(url).host or "").strip("[]")
    try:
        addresses = {str(found[4][0]) for found in socket.getaddrinfo(host, None)}
    except OSError as error:
        raise JarvisError(f"the host {host} was not found.") from error
    for address in addresses:
        _require(address)


def _require(address: str) -> None:
    if not is_public(address):
        raise JarvisError("it leads to a private or loopback address, which only you may ask for.")


class _CheckedConnection(HTTPConnection):
    def _new_conn(self) -> socket.socket:
        connection = super()._new_conn()
        try:
            _require(connection.getpeername()[0])
        except JarvisError:
            connection.close()
            raise
        return connection


class _CheckedSecureConnection(_CheckedConnection, HTTPSConnection):
    pass


class _Pool(urllib3.HTTPConnectionPool):
    ConnectionCls = _CheckedConnection


class _SecurePool(urllib3.HTTPSConnectionPool):
    ConnectionCls = _CheckedSecureConnection


class GuardedAdapter(HTTPAdapter):
    """Checks the peer before a byte is sent, because a name can resolve differently the second time."""

    def init_poolmanager(self, *args: Any, **kwargs: Any) -> None:
        super().init_poolmanager(*args, **kwargs)
        self.poolmanager.pool_classes_by_scheme = {"http": _Pool, "https": _SecurePool}
