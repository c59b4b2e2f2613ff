"""The addresses by which other machines reach this one."""

import socket
from ipaddress import ip_address

import psutil

EVERYWHERE = {"0.0.0.0": socket.AF_INET, "::": socket.AF_INET6}
# Containers, virtual machines and tunnels have addresses that the room cannot reach.
VIRTUAL_NAMES = (
    "docker",
    "br-",
    "veth",
    "virbr",
    "vmnet",
    "vmware",
    "vbox",
    "virtualbox",
    "tun",
    "utun",
    "tailscale",
    "wg",
)
# On Windows, VirtualBox's adapter may have a plain name, such as "Ethernet 2".
VIRTUALBOX_ADDRESS = "192.168.56.1"


def _is_virtual(adapter: str, address: str) -> bool:
    return adapter.lower().startswith(VIRTUAL_NAMES) or address == VIRTUALBOX_ADDRESS


def local_addresses(family: socket.AddressFamily) -> dict[str, str]:
    """Each address with its adapter's name, the likeliest first.

    They are read from the interfaces, so this needs no gateway and sends nothing.
    """
    running = {name for name, state in psutil.net_if_stats().items() if state.isup}
    found = [
        (_is_virtual(name, address.address), ip_address(address.address), name)
        for name, addresses in psutil.net_if_addrs().items()
        for address in addresses
        if name in running and address.family == family
    ]
    found.sort(key=lambda entry: (entry[0], entry[1].is_link_local))
    return {str(ip): name for _, ip, name in found if not ip.is_loopback and "%" not in str(ip)}


def is_loopback(name: str) -> bool:
    try:
        return ip_address(name.strip("[]")).is_loopback
    except ValueError:
        return name.lower().rstrip(".") == "localhost"


def student_hosts(listening_host: str) -> dict[str, str]:
    """The host parts of URLs that reach the server, the likeliest first, with adapters' names."""
    hosts = {listening_host: ""}
    if listening_host in EVERYWHERE:
        hosts = local_addresses(EVERYWHERE[listening_host]) or {"localhost": ""}
    return {f"[{host}]" if ":" in host else host: adapter for host, adapter in hosts.items()}


def student_host(listening_host: str) -> str:
    return next(iter(student_hosts(listening_host)))
