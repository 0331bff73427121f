"""Where a Home Assistant is, and the token that opens it. No message here quotes what may be a secret."""

import ipaddress
import os
import re
import socket
from urllib.parse import urlsplit

from shvis_report.errors import ConfigError

EXAMPLE = "http://homeassistant.local:8123"


def origin_of(address: str) -> str:
    """The scheme, host and port. Home Assistant is never under a path, so one copied from a browser goes."""
    try:
        parts = urlsplit(address.strip() if "://" in address else f"http://{address.strip()}")
        valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        valid = False
    if not valid or not re.fullmatch(r"[\w.:\[\]-]+", parts.netloc):
        raise ConfigError(f"Expected Home Assistant’s address, such as {EXAMPLE}, with no name or password.")
    return f"{parts.scheme}://{parts.netloc.lower()}"


def crosses_the_internet_in_clear(origin: str) -> bool:
    parts = urlsplit(origin)
    # Machines on a home network can have public IPv6 addresses, but a .local name never leaves it.
    if parts.scheme == "https" or str(parts.hostname).endswith(".local"):
        return False
    try:
        found = socket.getaddrinfo(parts.hostname, None)
    except (OSError, UnicodeError):
        return False  # nothing will be sent
    return all(ipaddress.ip_address(address[4][0]).is_global for address in found)


def token_in(variable: str) -> str:
    if not re.fullmatch(r"\w{1,60}", variable):
        raise ConfigError("token_env is the name of an environment variable. Keep the token out of the file.")
    token = os.environ.get(variable, "").strip()
    if not token:
        raise ConfigError(
            f"{variable} is not set. In Home Assistant, open your profile, then Security, create a "
            f"long-lived access token, and put it in the environment variable {variable}."
        )
    if not re.fullmatch(r"[!-~]+", token):
        raise ConfigError(f"{variable} holds spaces or characters that no token has. Copy the token again.")
    return token
