"""A network namespace in which every address leads to the recorder's sockets."""

import socket
import subprocess
from pathlib import Path

_TCP_PORT = 47113
_DNS_PORT = 53

# TCP to loopback is left alone, so that a skill can reach its own server. Other UDP than DNS is not redirected, which
# would lose its destination: raw sockets see it, and the sender is not told that the port is closed.
_RULES = f"""
table inet sinkhole {{
    chain divert {{
        type nat hook output priority -100;
        udp dport {_DNS_PORT} redirect to :{_DNS_PORT}
        ip daddr 127.0.0.0/8 return
        ip6 daddr ::1 return
        meta l4proto tcp redirect to :{_TCP_PORT}
    }}
    chain silence {{
        type filter hook output priority 0;
        icmp type destination-unreachable drop
        icmpv6 type destination-unreachable drop
    }}
}}
"""


def make_sinkhole() -> list[socket.socket]:
    """Sets up the caller's namespace, which must be a new one, and returns the sockets that the recorder serves."""
    if [name for _, name in socket.if_nameindex()] != ["lo"] and _has_routes():
        raise OSError("the network namespace is not empty")
    _configure(["ip", "-batch", "-"], "link set lo up\nroute add local default dev lo\n")
    _configure(["nft", "-f", "-"], _RULES)
    sockets = _listen(socket.AF_INET, "127.0.0.1")
    addresses = Path("/proc/net/if_inet6")
    if addresses.exists() and addresses.read_bytes():
        _configure(["ip", "-6", "-batch", "-"], "route add local default dev lo\n")
        sockets += _listen(socket.AF_INET6, "::1")
    return sockets


def _has_routes() -> bool:
    """Some kernels put idle tunnel devices into every new namespace."""
    return len(Path("/proc/net/route").read_bytes().splitlines()) > 1


def _configure(command: list[str], script: str) -> None:
    done = subprocess.run(command, input=script.encode(), capture_output=True, check=False)
    if done.returncode:
        raise OSError(f"{command[0]}: {done.stderr.decode(errors='replace').strip()}")


def _listen(family: socket.AddressFamily, loopback: str) -> list[socket.socket]:
    tcp = socket.socket(family, socket.SOCK_STREAM)
    tcp.bind((loopback, _TCP_PORT))
    tcp.listen(1024)
    dns = socket.socket(family, socket.SOCK_DGRAM)
    dns.bind((loopback, _DNS_PORT))
    udp = socket.socket(family, socket.SOCK_RAW, socket.IPPROTO_UDP)
    if family == socket.AF_INET6:
        udp.setsockopt(socket.IPPROTO_IPV6, socket.IPV6_RECVPKTINFO, 1)
    for each in (dns, udp):
        each.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4 << 20)
    return [tcp, dns, udp]
