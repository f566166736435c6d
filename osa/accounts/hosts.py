"""Which Host headers this server answers to."""

from ipaddress import ip_address

from django.conf import settings
from django.http.request import split_domain_port, validate_host


def is_own_host(host: str) -> bool:
    """Another site can point its own name at this server to get past a browser's checks, but not an IP address."""
    name, _ = split_domain_port(host)
    try:
        ip_address(name.strip("[]"))
    except ValueError:
        return bool(name) and validate_host(name, settings.HOST_NAMES)
    return True
