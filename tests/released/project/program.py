from shvis_report import api
from shvis_report.errors import ShvisError

config = api.load_config()
recordings = api.read("logs/flat-1.csv", config=config)
report = api.analyse(recordings[0], config)
print(report.name, len(report.recording.intervals), report.last_recorded.date())
print(*report.days[["status", "score", "duration", "times", "start_time", "similarity"]].shape)
print(all(isinstance(finding.sentence, str) for found in report.findings.values() for finding in found))
print(sorted(report.activities.index)[:2], report.routine.baseline[0], sorted(report.weights))
print(api.render([report], "site", config).as_posix())
try:
    api.read("no-such-log.csv")
except ShvisError:
    print("refused")
