"""Keeping text from being run as a formula when a spreadsheet opens our CSV."""

import re

# A formula begins with one of these. In some locales a new cell also starts at a semicolon or a tab.
_CELL_START, _FORMULA = r"(^|[;\t\r\n])", r"([\s\"]*[=+\-@])"
_UNMARKED, _MARKED = re.compile(_CELL_START + _FORMULA), re.compile(f"{_CELL_START}'{_FORMULA}")


def marked_as_text(cell: str) -> str:
    return _UNMARKED.sub(r"\1'\2", cell)


def unmarked(cell: str) -> str:
    """As it was before `marked_as_text`."""
    return _MARKED.sub(r"\1\2", cell)
