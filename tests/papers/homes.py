"""The small, regular home, taken through the whole pipeline so that it has the papers' models."""

from dataclasses import replace

import pandas as pd

from shvis_report import api
from tests.judging import homes


class Home(homes.Home):
    def report(self, cut=None, sensing=None, **settings):
        table = pd.DataFrame([row[:3] for row in self.rows], columns=["start", "end", "activity"])
        table = table[table["end"] > self.at(0, "00:00")]
        table = table.assign(start=table["start"].clip(lower=self.at(0, "00:00"))).sort_values("start")
        (recording,) = api.read(table, now=self.at(*cut or (self.days - 1, "23:59")))
        return api.analyse(replace(recording, sensing=sensing), **settings)
