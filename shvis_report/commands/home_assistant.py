"""`pull`, and `init` given an address. Imports wait, so that --help answers at once."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import typer

from shvis_report.commands.options import ConfigFile, NowOption
from shvis_report.errors import ConfigError

if TYPE_CHECKING:
    from shvis_report.model.settings import Config
    from shvis_report.model.time import Now


class Pulled(NamedTuple):
    messages: list[str]
    problems: list[str]


def pull(config: ConfigFile = None, now: NowOption = None) -> None:
    """Fetch new history from Home Assistant."""
    from shvis_report.commands import terminal
    from shvis_report.config import load_config
    from shvis_report.model.time import Now

    pulled = pull_all(load_config(config), Now(now))
    if not pulled.messages and not pulled.problems:
        raise ConfigError(
            "No resident has a Home Assistant. Run `shvis-report init http://homeassistant.local:8123`, "
            "with its own address."
        )
    for message in pulled.messages:
        typer.echo(message)
    terminal.finish(pulled.problems)


def pull_all(config: "Config", now: "Now") -> Pulled:
    """Pull for every resident who has a Home Assistant. One home's failure stops no other."""
    homes = [key for key, resident in config.residents.items() if resident.home_assistant]
    if not homes:
        return Pulled([], [])
    from shvis_report.commands.pulling import pull_each

    return Pulled(*pull_each(homes, config, now))


def is_address(text: str) -> bool:
    """Whether an argument is a server's address, with its scheme or else its port, and not a file."""
    return (
        bool(re.match(r"(?i)https?://|[\w.-]{2,}:\d+(/|$)|[\w-]+\.local$", text)) and not Path(text).exists()
    )


def init_from_address(
    address: str, config_path: Path, name: str | None = None, certificate: Path | None = None
) -> list[str]:
    """Add a home to the config, making the file if there is none. Returns the lines to print."""
    from shvis_report.commands.home_assistant_starter import add_home

    return add_home(address, config_path, name, certificate)
