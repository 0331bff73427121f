"""The deriving stage, from top to bottom."""

from collections.abc import Sequence

from shvis_report.model.recording import Recording
from shvis_report.model.settings import Resident


def compare_homes(recordings: Sequence[Recording]) -> list[Recording]:
    """What the homes of one log show of the system that they share."""
    return list(recordings)


def derive(recording: Recording, settings: Resident) -> Recording:
    """The record with its sensors described, and with the episodes that its labels do not give."""
    return recording
