"""Whether a letter says anything that the archive's earlier ones did not."""

from collections.abc import Iterable, Mapping, Sequence

from shvis_report.delivery.archive import Record, Revision
from shvis_report.model.assessment import ATTENTION, ATTENTION_NAMES
from shvis_report.rendering.mail.letter import Fact, Letter


def same_issue(letter: Letter, record: Record) -> bool:
    """Whether a record is an edition of this letter."""
    same_period = (record.first, record.last) == (letter.first, letter.last)
    if record.kind:
        return same_period and record.kind == letter.kind
    # Records from before there were kinds ended with the log, and not with the day that they were written.
    if letter.kind == "period":
        return same_period
    if not letter.assessment or letter.kind not in ("morning", "unread", "ended"):
        return False
    heard = letter.assessment.last_recorded or letter.as_of
    is_recent = letter.kind == "ended" or record.written.date() >= letter.as_of.date()
    is_graver = letter.attention == "urgent" or (letter.attention == "check" and record.tone != "attention")
    return record.last >= heard.date() and is_recent and not is_graver


def changes_since(record: Record, letter: Letter) -> tuple[str, ...]:
    """For a reader of the record's letter. An age that grows, or a matter that eases, is no change."""
    if not record.kind:
        return ()
    before, now = record.facts, letter.facts
    # A reason that asks for nothing, such as a harmless new label, can wait for tomorrow.
    quiet = {key for key in before.keys() ^ now.keys() if (before | now)[key].attention == "calm"}
    before, now = ({key: facts[key] for key in facts if key not in quiet} for facts in (before, now))
    changes = [f"New: {fact.words}" for key, fact in now.items() if key not in before]
    changes += [_moved(now[key]) for key in before if key in now and _rank(now[key]) < _rank(before[key])]
    # A digest is sent again only for what is new. Its residents' own letters say what has passed.
    if letter.assessment:
        changes += [f"No longer reported: {fact.words}" for key, fact in before.items() if key not in now]
    return tuple(dict.fromkeys(changes))


def untold(facts: Mapping[str, Fact], revisions: Sequence[Revision], mailbox: str) -> list[str]:
    """The keys of what deserves an alert and has not yet gone to this mailbox, at least as gravely."""
    owed = {key: fact for key, fact in facts.items() if fact.alerts}
    for revision in revisions:
        told = list(_covered(owed, revision.record.facts))
        if told and revision.is_settled_for(mailbox):
            owed = {key: fact for key, fact in owed.items() if key not in told}
    return list(owed)


def _covered(owed: Mapping[str, Fact], earlier: Mapping[str, Fact]) -> Iterable[str]:
    return (key for key, fact in owed.items() if key in earlier and _rank(earlier[key]) <= _rank(fact))


def _rank(fact: Fact) -> int:
    """The gravest is the lowest."""
    return ATTENTION.index(fact.attention or "calm")


def _moved(fact: Fact) -> str:
    return f"Now “{ATTENTION_NAMES[fact.attention or 'calm']}”: {fact.words}"
