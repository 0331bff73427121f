"""The small, regular home, with the papers' models laid on its report."""

from shvis_report.papers.add import add_papers
from tests.judging import homes


class Home(homes.Home):
    def report(self, *given, **settings):
        return add_papers(super().report(*given, **settings))
