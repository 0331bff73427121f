"""Home Assistant's REST API. Nothing that a server says is quoted, since it could hold the token."""

import json
import re
import ssl
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Any, NamedTuple, TypeVar

import httpx
from pydantic import AwareDatetime, BaseModel, TypeAdapter

from shvis_report.errors import ConfigError, ShvisError
from shvis_report.model.settings import HomeAssistant
from shvis_report.reading.home_assistant.address import (
    EXAMPLE,
    crosses_the_internet_in_clear,
    origin_of,
    token_in,
)
from shvis_report.reading.home_assistant.entities import Entity

T = TypeVar("T")

CONNECT_SECONDS, ANSWER_SECONDS = 10, 60
LARGEST_ANSWER = 100_000_000
SENSORS_AT_ONCE = 10
_AREAS = (
    "[{% for id in ids %}{{ (area_name(id) or '') | to_json }}{{ '' if loop.last else ',' }}{% endfor %}]"
)


class FetchError(ShvisError):
    """Home Assistant cannot be reached, or will not answer."""

    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status


class Home(NamedTuple):
    name: str
    time_zone: str
    clock: datetime | None  # the server's, by which its rows are stamped


class Change(NamedTuple):
    time: datetime
    sensor: str
    state: str


class _Config(BaseModel):
    time_zone: str
    location_name: str = ""


class _State(BaseModel):
    entity_id: str = ""
    state: str | None = None
    last_changed: AwareDatetime
    attributes: dict[str, Any] = {}


_CONFIG, _STATE, _NAMES = TypeAdapter(_Config), TypeAdapter(_State), TypeAdapter(list[str])
_STATES, _HISTORY = TypeAdapter(list[_State]), TypeAdapter(list[list[_State]])


@contextmanager
def connect(settings: HomeAssistant) -> Iterator["Client"]:
    origin, token = origin_of(settings.url), token_in(settings.token_env)
    if crosses_the_internet_in_clear(origin):
        raise ConfigError(
            f"{origin} would send the token across the internet unencrypted. Use its https:// address, or "
            "its address on the home’s own network or a VPN."
        )
    own = settings.certificate
    try:
        trusted = ssl.create_default_context(cafile=own) if own else httpx.create_ssl_context()
        base = httpx.URL(f"{origin}/api/")
    except OSError as error:
        raise ConfigError(
            f"{own or 'SSL_CERT_FILE'}: expected a file of certificates in PEM form."
        ) from error
    except httpx.InvalidURL as error:
        raise ConfigError(f"{origin} is not an address. Expected one such as {EXAMPLE}.") from error
    with httpx.Client(
        base_url=base,
        headers={"Authorization": f"Bearer {token}"},
        timeout=httpx.Timeout(ANSWER_SECONDS, connect=CONNECT_SECONDS),
        verify=trusted,
        follow_redirects=False,
        trust_env=origin.startswith("https:"),  # a proxy would see the token of a plain request
    ) as http:
        yield Client(http, origin, settings.token_env)


class Client:
    def __init__(self, http: httpx.Client, origin: str, token_env: str) -> None:
        self._http, self.origin, self._token_env = http, origin, token_env
        self._date = ""

    def home(self) -> Home:
        config, clock = self._ask(_CONFIG, "config"), None
        with suppress(ValueError):
            clock = parsedate_to_datetime(self._date).astimezone(UTC)
        return Home(config.location_name, config.time_zone, clock)

    def entities(self) -> list[Entity]:
        return [
            Entity.with_attributes(each.entity_id, each.attributes) for each in self._ask(_STATES, "states")
        ]

    def entity(self, entity_id: str) -> tuple[Entity, datetime] | None:
        """As it is now, and when it last changed."""
        try:
            state = self._ask(_STATE, f"states/{entity_id}")
        except FetchError as error:
            if error.status != httpx.codes.NOT_FOUND:
                raise
            return None
        return Entity.with_attributes(entity_id, state.attributes), state.last_changed

    def areas(self, entity_ids: list[str]) -> dict[str, str] | None:
        """None where the token is not an administrator's, which only this question needs."""
        try:
            names = self._ask(_NAMES, "template", body={"template": _AREAS, "variables": {"ids": entity_ids}})
        except FetchError:
            return None
        return dict(zip(entity_ids, names, strict=False))

    def history(self, sensors: Sequence[str], start: datetime, end: datetime) -> Iterator[Change]:
        """The rows strictly between two times, after each sensor's earlier state stamped with `start`."""
        for at in range(0, len(sensors), SENSORS_AT_ONCE):
            asked = sensors[at : at + SENSORS_AT_ONCE]
            # Not minimal_response, which would hide the repeated states that show a restart.
            query = {"filter_entity_id": ",".join(asked), "end_time": end.isoformat(), "no_attributes": ""}
            for rows in self._ask(_HISTORY, f"history/period/{start.isoformat()}", query):
                if rows and rows[0].entity_id in asked:
                    yield from (Change(row.last_changed, rows[0].entity_id, row.state or "") for row in rows)

    def _ask(
        self, form: TypeAdapter[T], path: str, query: dict[str, str] | None = None, body: object = None
    ) -> T:
        deadline, answer = time.monotonic() + 2 * ANSWER_SECONDS, bytearray()
        try:
            with self._http.stream("POST" if body else "GET", path, params=query, json=body) as response:
                if response.status_code != httpx.codes.OK:
                    raise FetchError(self._refusal(response, path), response.status_code)
                self._date = response.headers.get("Date", "")
                for chunk in response.iter_bytes():
                    answer += chunk
                    if len(answer) > LARGEST_ANSWER or time.monotonic() > deadline:
                        raise FetchError(
                            f"{self.origin} sends too much for one day, or sends it too slowly. Take any "
                            "sensor that reports several times a second out of the sensors table."
                        )
            return form.validate_python(json.loads(answer))
        except httpx.HTTPError as error:
            raise FetchError(self._failure(error)) from None
        except (ValueError, RecursionError):
            raise FetchError(self._stranger()) from None

    def _refusal(self, response: httpx.Response, path: str) -> str:
        status = response.status_code
        if response.is_redirect:
            elsewhere = re.match(r"https?://[\w.:-]{1,80}(?![^/])", response.headers.get("Location", ""))
            return (
                f"{self.origin} redirects to {elsewhere[0] if elsewhere else 'another page'}, and the token "
                "was not sent there. If that is Home Assistant, use its address."
            )
        if status == httpx.codes.UNAUTHORIZED:
            return (
                f"Home Assistant refused the token in {self._token_env}. Create a long-lived access token "
                "under your profile’s Security tab, and copy all of it."
            )
        if status == httpx.codes.FORBIDDEN:
            return f"{self.origin} forbids this machine. After wrong tokens it may be listed in ip_bans.yaml."
        if status == httpx.codes.NOT_FOUND and path.startswith("history"):
            return "Home Assistant is not serving history. It may be starting, or have `history` off."
        if response.is_server_error:
            return f"{self.origin} is failing or restarting (HTTP {status})."
        return self._stranger()

    def _failure(self, error: httpx.HTTPError) -> str:
        if "CERTIFICATE_VERIFY_FAILED" in str(error):
            return (
                f"The certificate of {self.origin} cannot be verified, so the token was not sent. If it is "
                "your own, name its file as `certificate` in shvis.toml, or with --certificate for `init`."
            )
        why = (
            "it did not answer in time"
            if isinstance(error, httpx.TimeoutException)
            else "the connection failed"
        )
        return f"Home Assistant cannot be reached at {self.origin}: {why}. Is it on, and on this network?"

    def _stranger(self) -> str:
        return f"{self.origin} does not answer as Home Assistant does. Its address is often {EXAMPLE}."
