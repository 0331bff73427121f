"""The papers' models, laid on a judged report."""

from shvis_report.model.report import Report


def add_papers(report: Report) -> Report:
    return report
