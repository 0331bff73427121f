"""Who belongs in a digest."""

from collections.abc import Mapping
from dataclasses import dataclass

from shvis_report.model.ids import slug
from shvis_report.model.settings import Config, Digest, Resident
from shvis_report.model.wording import did_you_mean


@dataclass(frozen=True)
class Membership:
    present: list[str]  # ids
    missing: list[str]  # names of those who belong in it, but were not in this run
    problems: list[str]


def shelf_of(name: str) -> str:
    """Its folder in the archive. No resident's id begins with an underscore."""
    return f"_digest-{slug(name)}"


def membership(name: str, config: Config, in_run: Mapping[str, Resident], homes: set[str]) -> Membership:
    """`in_run` has the settings of each resident by id; `homes` the ids of logs that hold several people."""
    digest = config.digests[name]
    absent = {
        slug(key): config.settings_for(slug(key))
        for key, each in config.residents.items()
        if each.has_own_logs and slug(key) not in {*in_run, *homes}
    }
    known = absent | dict(in_run)
    teams = {each.team for each in (config, *config.residents.values()) if each.team}
    unknown = {
        **{
            f"the team {each}": did_you_mean(each, teams)
            for each in digest.teams
            if _key(each) not in map(_key, teams)
        },
        **{each: did_you_mean(slug(each), known) for each in digest.residents if slug(each) not in known},
    }
    return Membership(
        present=[key for key, each in in_run.items() if _belongs(digest, key, each)],
        missing=[
            *(each.name or key for key, each in absent.items() if _belongs(digest, key, each)),
            *unknown,
        ],
        problems=[
            f"digests.{name} names {each}, which is not known.{hint}" for each, hint in unknown.items()
        ],
    )


def _belongs(digest: Digest, resident_id: str, settings: Resident) -> bool:
    in_team = settings.team is not None and _key(settings.team) in map(_key, digest.teams)
    return in_team or resident_id in map(slug, digest.residents) or not (digest.teams or digest.residents)


def _key(team: str) -> str:
    return team.strip().casefold()
