"""Which matter comes first, and which resident."""

from collections.abc import Iterable, Sequence
from datetime import datetime

from shvis_report.model.assessment import ATTENTION, WHEREABOUTS, Reason

# Within a level, the gravest first. "" stands for every other kind.
KINDS = (
    "emergency", *WHEREABOUTS,
    "stopped", "missed_dose", "not_done", "overdue_dose", "stillness", "out_at_night", "rule", "spell", "",
    "resumed", "change", "pattern", "new_label", "sensor", "trip", "gap", "unconfirmed_dose",
    "unchecked_rule",
)  # fmt: skip


def _rank(reason: Reason) -> tuple[float, ...]:
    """What needs a call goes by its kind, however long it has stood. What only needs an eye, new first."""
    kind = KINDS.index(reason.kind if reason.kind in KINDS else "")
    is_old = reason.attention == "watch" and not reason.is_new and reason.kind not in ("emergency", "stopped")
    return bool(reason.explained_by), is_old, kind, not reason.is_new


def in_order(reasons: Iterable[Reason]) -> tuple[Reason, ...]:
    latest_first = sorted(reasons, key=lambda one: one.arose or datetime.min, reverse=True)
    return tuple(sorted(latest_first, key=lambda one: (ATTENTION.index(one.attention), _rank(one))))


def precedence_of(reasons: Sequence[Reason]) -> tuple[float, ...]:
    """By the first reason, and between equals whoever has more at that level."""
    if not reasons:
        return (2,)
    return (*_rank(reasons[0]), -sum(one.attention == reasons[0].attention for one in reasons))
