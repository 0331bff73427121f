"""The settings of shvis.toml. docs/configuration.md describes every key."""

import re
from collections.abc import Iterable
from datetime import date, time
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar, get_args
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo, available_timezones

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationInfo,
)

from shvis_report.model.ids import slug
from shvis_report.model.wording import label_key

_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_PERSONAL = {"name", "logs", "notes", "recipients", "passphrase_env", "phone", "home_assistant"}

Category = Literal["duration", "times", "start_time"]
CATEGORIES: tuple[Category, ...] = get_args(Category)
Family = Literal[
    "sleep", "nap", "meals", "medication", "toilet", "washing", "rest",
    "leave", "enter", "out", "visitors", "emergency",
]  # fmt: skip


def _beside_config(path: Path, info: ValidationInfo) -> Path:
    folder: Path = (info.context or {}).get("folder", Path())
    return folder / path.expanduser()


def _in_order(period: tuple[date, date]) -> tuple[date, date]:
    if period[0] > period[1]:
        raise ValueError("the first date is after the last")
    return period


def _as_list(value: object) -> object:
    return value if isinstance(value, list | tuple) else [value]


def _apart(groups: dict[str, tuple[str, ...]]) -> dict[str, tuple[str, ...]]:
    group_of: dict[str, str] = {}
    for name, labels in groups.items():
        if not label_key(name):
            raise ValueError("a group needs a name")
        for label in labels:
            if group_of.setdefault(label, name) != name:
                raise ValueError(f"{label} is in both {group_of[label]} and {name}")
    return groups


def _zone(name: object) -> object:
    if isinstance(name, str) and name not in available_timezones():
        raise ValueError(f'{name} is not a time zone. Expected a name such as "Europe/London"')
    return name


def _link(url: str) -> str:
    parts = urlsplit(url)
    is_private = parts.scheme == "https" or (parts.scheme == "http" and parts.hostname in _LOOPBACK)
    if not is_private or not parts.hostname or set(url) & set("@?#") or len(url.split()) != 1:
        raise ValueError('expected a plain address such as "https://example.org/reports/"')
    return url


def _clock(given: object) -> object:
    """pydantic would take 10 for ten seconds past midnight."""
    if isinstance(given, str) and (typed := re.fullmatch(r"(\d\d?)[:.](\d\d)(:00)?", given.strip())):
        return time(int(typed[1]), int(typed[2]))
    if not isinstance(given, time):
        raise ValueError('expected a time on the 24-hour clock, such as "09:30"')
    return given


def _encoding(name: str) -> str:
    try:
        "".encode(name)
    except LookupError as error:
        raise ValueError(f'{name} is not an encoding. Expected a name such as "windows-1250"') from error
    return name


T = TypeVar("T")
Several = Annotated[tuple[T, ...], BeforeValidator(_as_list)]  # one value needs no brackets
FilePath = Annotated[Path, AfterValidator(_beside_config)]
Clock = Annotated[time, BeforeValidator(_clock)]
Label = Annotated[str, AfterValidator(label_key), Field(min_length=1)]
Period = Annotated[tuple[date, date], AfterValidator(_in_order)]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class Outcomes(Section):
    """What the words in a log's outcome column mean, where the vocabulary does not know or is wrong."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    done: Several[str] = ()
    not_done: Several[str] = ()


class Rules(Section):
    """The carer's own, in force before anything is learnt."""

    door_between: tuple[Clock, Clock] | None = None
    up_by: Clock | None = None
    kitchen_by: Clock | None = None
    out_for_hours: float | None = Field(None, gt=0)
    colder_than: float | None = None
    hotter_than: float | None = None


class Dbscan(Section):
    """ULTech's clustering, on starts and lengths scaled as docs/research.md describes."""

    eps: float = Field(1, gt=0)
    min_samples: int | None = Field(None, ge=1)


class HomeAssistant(Section):
    url: str
    token_env: str = "SHVIS_HA_TOKEN"
    certificate: FilePath | None = None  # of a private authority, or self-signed
    store: FilePath = Field(Path("history"), validate_default=True)  # holds a folder for each resident


class HomeSettings(Section):
    """Keys that stand at the top of the file for every home, or under one resident."""

    timezone: Annotated[ZoneInfo | None, BeforeValidator(_zone)] = None
    date_order: Literal["dmy", "mdy"] | None = None
    encoding: Annotated[str, AfterValidator(_encoding)] | None = None
    since: date | None = None
    sensitivity: Literal["low", "normal", "high"] = "normal"
    silent_after_hours: float = Field(24, gt=0, le=30 * 24)
    team: str | None = None
    outcomes: Outcomes = Outcomes()
    rules: Rules = Rules()
    scores: Literal["adjusted", "paper"] = "adjusted"
    dbscan: Dbscan = Dbscan()
    k: int = Field(10, ge=1, le=1000, strict=True)
    holidays: dict[date, str] = {}
    labels: dict[Label, str] = {}
    families: dict[Family, Several[Label]] = {}
    # A group's name is shown as typed; its activity key is label_key(name).
    groups: Annotated[dict[str, Several[Label]], AfterValidator(_apart)] = {}
    categories: dict[Label, Several[Category]] = {}


class Resident(HomeSettings):
    name: str | None = None
    logs: Several[FilePath] = ()
    exclude: Several[date | Period] = ()
    baseline: Period | None = None
    notes: dict[date, str] = {}
    floor_plan: FilePath | None = None
    sensors: FilePath | None = None
    recipients: Several[str] = ()
    passphrase_env: str | None = None
    phone: str | None = None
    home_assistant: HomeAssistant | None = None

    @property
    def has_own_logs(self) -> bool:
        """If not, these are settings for a log on the command line, or for one person in a shared log."""
        return bool(self.logs or self.home_assistant)


class Email(Section):
    sender: str | None = None
    host: str | None = None
    port: int = Field(587, ge=1, le=65535)
    security: Literal["starttls", "tls", "none"] = "starttls"
    username: str | None = None
    attach_export: bool = False


class Digest(Section):
    """One email with the morning list: of these teams and residents or, with neither, of everyone."""

    recipients: Several[str]
    teams: Several[str] = ()
    residents: Several[str] = ()


class Publish(Section):
    url: Annotated[str, AfterValidator(_link)] | None = None  # where readers open it, for links in emails
    push: bool = False  # whether `nightly` replaces gh-pages


class Config(HomeSettings):
    version: Literal[1] = 1
    title: str = "Daily life at home"
    simulated: bool = False
    templates: FilePath | None = None
    notes_folder: FilePath = Field(Path("notes"), validate_default=True)
    email: Email = Email()
    digests: dict[str, Digest] = {}
    publish: Publish | None = None
    residents: dict[str, Resident] = {}

    def key_of(self, resident_id: str) -> str:
        """How the file spells a resident's id."""
        return next((key for key in self.residents if slug(key) == resident_id), resident_id)

    def settings_for(self, resident_id: str, home: str | None = None) -> Resident:
        """One resident's settings, over those of the `home` whose log they share, over the top's.

        Tables are merged key by key. Who may read about a person is never inherited.
        """
        layers: list[tuple[HomeSettings, Iterable[str]]] = [(self, HomeSettings.model_fields)]
        for each in filter(None, (home, resident_id)):
            layer = self.residents.get(self.key_of(each), Resident())
            layers.append((layer, layer.model_fields_set - (set() if each == resident_id else _PERSONAL)))
        merged: dict[str, Any] = {}
        for settings, keys in layers:
            for key in keys:
                value = getattr(settings, key)
                merged[key] = _laid_over(merged.get(key), value)
        return Resident().model_copy(update=merged)


def _laid_over(earlier: object, later: object) -> object:
    if isinstance(earlier, dict) and isinstance(later, dict):
        return earlier | later
    if isinstance(earlier, Section) and isinstance(later, Section):
        return earlier.model_copy(update={key: getattr(later, key) for key in later.model_fields_set})
    return later
