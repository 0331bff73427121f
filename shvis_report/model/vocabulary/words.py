"""Text as plain words, however it was cased, accented or joined."""

import re
from functools import lru_cache

from slugify import slugify

_CASE_CHANGE = re.compile(r"(?<=[a-z])(?=[A-Z0-9])|(?<=[A-Z])(?=[A-Z][a-z]{2})|(?<=[0-9])(?=[A-Za-z])")
_CONTRACTION = re.compile(r"(n['’]t|(?<=\bcan)not)(?![a-z])", re.I)
_CLAUSE_BREAK = re.compile(r"[.,;:!()]|[\s_][-–—][\s_]|(?<![a-z])(?:but|then)(?![a-z])", re.I)
# Words that programs join with no sign of the join, as in FALLDETECTED or takemedicine.
_JOINABLE = """activated alarm alert asleep assessment bath bathroom bed bedroom breakfast button call called
    check clinic cook cooking cord detected detection detector dinner dishes dose eat eating emergency enter
    evening event fall fallen falls fell floor found given go going had home house in incident kitchen leave
    leaving left lunch meal medication medications medicine med meds missed morning night no noon not of on
    out panic pendant pill pills prep prepare preparation pressed pull refused reminder return risk shower
    skipped sleep sos stock tablets take taken taking test the time to toilet took tv use visit wash watch
    watching"""
_PIECE = "|".join(sorted(_JOINABLE.split(), key=len, reverse=True))
_FIRST_PIECE = re.compile(rf"(?:{_PIECE})(?=(?:{_PIECE})*$)")
_LONGEST_JOIN = 40
_NOT_JOINS = {"nightfall", "fallout", "outfall", "fallin", "bedtime", "washout", "takeout", "into", "onto"}


@lru_cache(maxsize=4096)
def words_of(text: str) -> str:
    """Lower-case ASCII words with a space between them. "Didn't" becomes "did not"."""
    spaced = _CASE_CHANGE.sub(" ", _CONTRACTION.sub(" not", text)).replace("&", " and ")
    words = slugify(spaced, separator=" ", entities=False, decimal=False, hexadecimal=False).split()
    return " ".join(map(_unjoined, words))


def clauses_of(text: str) -> list[str]:
    """The words of each part, since a denial reaches no further than its own."""
    return list(filter(None, map(words_of, _CLAUSE_BREAK.split(text))))


def any_of(*phrases: str) -> re.Pattern[str]:
    """A pattern for whole words."""
    return re.compile(rf"\b(?:{'|'.join(phrases)})\b")


def _unjoined(word: str) -> str:
    pieces, at = [], 0
    while word not in _NOT_JOINS and len(word) <= _LONGEST_JOIN and (piece := _FIRST_PIECE.match(word, at)):
        pieces.append(piece[0])
        at = piece.end()
    return " ".join(pieces) or word
