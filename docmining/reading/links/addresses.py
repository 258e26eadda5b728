"""Which network addresses belong to the public internet."""

from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

_GLOBAL_UNICAST = ip_network("2000::/3")
_NAT64 = ip_network("64:ff9b::/96")
# Special ranges that `is_global` accepts in some Python versions, and a cloud's host agent at a public-looking address.
_SPECIAL = [
    ip_network(text) for text in ("192.0.0.0/24", "192.88.99.0/24", "168.63.129.16/32", "2001::/23", "2002::/16")
]
_OFFICE_ENDINGS = {
    "localhost",
    "local",
    "localdomain",
    "internal",
    "intranet",
    "lan",
    "corp",
    "home",
    "private",
    "arpa",
}


def is_public(text: str) -> bool:
    address = ip_address(text)
    if isinstance(address, IPv6Address):
        if address in _NAT64:  # how an IPv6-only network reaches IPv4 sites: judge the address inside
            return is_public(str(IPv4Address(address.packed[-4:])))
        if address not in _GLOBAL_UNICAST:
            return False
    return address.is_global and not address.is_multicast and not any(address in special for special in _SPECIAL)


def is_public_name(host: str) -> bool:
    """For a name that only a proxy can resolve. One word, a number in any notation, or an office's ending is not."""
    rest, _, ending = host.lower().rstrip(".").rpartition(".")
    return bool(rest) and ending[:1].isalpha() and ending not in _OFFICE_ENDINGS
