"""Derived episodes as rows of a record."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import pandas as pd

from shvis_report.deriving.home import Home
from shvis_report.deriving.labels import FAMILIES
from shvis_report.model.presence import OUT, SLEEP
from shvis_report.model.recording import Recording
from shvis_report.model.spans import Spans
from shvis_report.model.vocabulary.activities import Meaning
from shvis_report.model.wording import label_key


def with_episodes(recording: Recording, home: Home, found: Iterable[tuple[str, Spans]]) -> Recording:
    """`found` is by name for readers. What the log's own labels cover is left out."""
    kept = [(name, own) for name, spans in found if len(own := home.unless_labelled(label_key(name), spans))]
    if not kept:
        return recording
    names, parts = zip(*kept, strict=True)
    keys = [label_key(name) for name in names]
    start, end = np.concatenate([(spans.start, spans.end) for spans in parts], axis=1)
    order = np.argsort(start, kind="stable")
    activity = np.repeat(np.arange(len(keys)), [len(spans) for spans in parts])[order]
    start, end = start[order], end[order]
    ongoing = np.isin(keys, [SLEEP, OUT])[activity] & (end >= home.track.until)
    start, end = home.clock.moments([start, end]).astype("datetime64[s]").astype("datetime64[us]")
    columns = {
        "start": start,
        "end": end,
        "activity": pd.array(keys, "str").take(activity),
        "guest": False,
        "ongoing": ongoing,
        "source": pd.array(["derived"], "str").take(np.zeros_like(activity)),
    }
    rows = pd.DataFrame(columns, copy=False)
    if len(recording.intervals):
        rows = pd.concat([recording.intervals, rows]).sort_values("start", kind="stable", ignore_index=True)
    meanings = {key: Meaning(FAMILIES[key][0] if key in FAMILIES else None) for key in keys}
    labels = dict(zip(keys, names, strict=True)) | recording.labels
    return replace(recording, intervals=rows, labels=labels, meanings=meanings | recording.meanings)
