"""Loaded by the tests and by each Python process that they start: only the model hub's client leaves loopback."""

import ipaddress
import socket
import sys


def is_on_this_machine(host):
    try:
        address = ipaddress.ip_address(host.partition("%")[0])
    except ValueError:
        return host in ("", "localhost")
    address = getattr(address, "ipv4_mapped", None) or address
    return address.is_loopback or address.is_unspecified


def check_connection(event, arguments):
    if event != "socket.connect" or arguments[0].family not in (socket.AF_INET, socket.AF_INET6):
        return
    frame = sys._getframe()
    while frame and "huggingface_hub" not in frame.f_code.co_filename:
        frame = frame.f_back
    if not (frame or is_on_this_machine(arguments[1][0])):
        raise RuntimeError(f"a test tried to connect to {arguments[1][0]}")


sys.addaudithook(check_connection)
