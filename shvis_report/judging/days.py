from shvis_report.judging.past import LEARNING_DAYS as MIN_DAYS

__all__ = ["MIN_DAYS"]
