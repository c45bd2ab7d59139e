"""Finding ports that are free on this machine."""

import os
import socket


def loopback_hosts() -> list[str]:
    return ["127.0.0.1", "::1"] if _can_bind("::1", 0) else ["127.0.0.1"]


def is_free(port: int) -> bool:
    """Windows and macOS let a loopback address be taken while another holds the wildcard."""
    hosts = ["127.0.0.1", "0.0.0.0", *(["::1", "::"] if "::1" in loopback_hosts() else [])]
    return all(_can_bind(host, port) for host in hosts)


def _can_bind(host: str, port: int) -> bool:
    """The probe never listens, so it opens no port."""
    try:
        with socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET) as probe:
            if os.name == "posix":  # Else a port stays busy for a minute after its last use.
                probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            probe.bind((host, port))
    except (OSError, OverflowError):
        return False
    return True


def free_port(count: int = 1) -> int:
    """The first of `count` consecutive free ports."""
    while True:
        with socket.create_server(("127.0.0.1", 0)) as probe:
            first = probe.getsockname()[1]
        if all(is_free(first + offset) for offset in range(count)):
            return first
