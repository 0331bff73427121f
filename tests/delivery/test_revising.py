"""Matters that grow graver or fade, with the facts stated outright."""

from datetime import UTC, date, datetime

from shvis_report.delivery.archive import Record, Revision
from shvis_report.delivery.revising import changes_since, untold
from shvis_report.model.assessment import Assessment, Reason
from shvis_report.model.settings import Config
from shvis_report.rendering.mail.resident import brief_letter

CARER = "carer@example.org"
NOW = datetime(2025, 4, 14, 6, 30, tzinfo=UTC)


def letter(attention, is_new=True):
    words = {"attention": attention or "calm", "headline": "Out since 22:00"}
    reasons = [Reason(key="out", kind="out", sentence="", is_new=is_new, **words)] if attention else []
    assessment = Assessment(id="a", name="A", as_of=NOW, expires=None, reasons=reasons, **words)
    return brief_letter("morning", assessment, Config(), None)


def record(of):
    day = date(2025, 4, 14)
    fixed = {"tone": "attention", "verdict": "", "is_notice": True, "digest": "", "written": NOW}
    return Record(
        name="A", first=day, last=day, kind=of.kind, facts=of.facts, assessment=of.assessment, **fixed
    )


def test_a_matter_is_told_again_only_when_it_grows_graver(tmp_path):
    told = Revision(tmp_path, record(letter("check")))
    assert untold(letter("check").facts, [told], CARER) == ["reason out"]
    told.mark("sent", CARER)
    owed = [level for level in ("urgent", "check", "watch") if untold(letter(level).facts, [told], CARER)]
    assert owed == ["urgent"]
    assert changes_since(told.record, letter("urgent")) == ("Now “Urgent”: Out since 22:00.",)


def test_what_is_known_or_explained_raises_no_alert():
    assert untold(letter("watch").facts, [], CARER)
    assert not untold(letter("watch", is_new=False).facts, [], CARER)
    assert not untold(letter("calm").facts, [], CARER)


def test_a_matter_that_eases_is_no_revision_and_one_that_has_gone_is():
    before = record(letter("check"))
    assert changes_since(before, letter("watch")) == ()
    assert changes_since(before, letter(None)) == ("No longer reported: Out since 22:00.",)


def test_a_reason_that_asks_for_nothing_is_no_revision_until_it_does():
    assert changes_since(record(letter(None)), letter("calm")) == ()
    assert changes_since(record(letter("calm")), letter("check")) == ("Now “Check today”: Out since 22:00.",)
