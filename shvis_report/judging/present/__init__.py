"""The parts of an assessment: each finds one kind of matter as of the report's time."""
