"""Text as plain words, however it was cased, accented or joined."""

import re
from collections.abc import Iterator
from functools import lru_cache

from slugify import slugify

_CASE_CHANGE = re.compile(r"(?<=[a-z])(?=[A-Z0-9])|(?<=[A-Z])(?=[A-Z][a-z]{2})|(?<=[0-9])(?=[A-Za-z])")
_CONTRACTION = re.compile(r"(n['’]t|(?<=\bcan)not|(?<=\b(?:did|has|was))nt)(?![a-z])", re.I)
_CLAUSE_BREAK = re.compile(
    r"[,;!()\n]|[.:](?!(?<=\d.)\d)|[\s_][-–—][\s_]|(?<![a-z])(?:but|then)(?![a-z])", re.I
)
# Words that programs join with no sign of the join, as in FALLDETECTED or takemedicine.
_JOINABLE = """activated alarm alert asleep assessment bath bathroom bed bedroom breakfast button call called
    check clinic cook cooking cord detected detection detector dinner dishes dose eat eating emergency enter
    evening event fall fallen falls fell floor found given go going had home house in incident kitchen leave
    leaving left lunch meal medication medications medicine med meds missed morning night no noon not of on
    out panic pendant pill pills prep prepare preparation pressed pull refused reminder return risk shower
    skipped sleep sos stock tablets take taken taking test the time to toilet took tv use visit wash watch
    watching box opened help smoke fire trigger triggered hard"""
_PIECE = "|".join(sorted(_JOINABLE.split(), key=len, reverse=True))
_FIRST_PIECE = re.compile(rf"(?:{_PIECE})(?=(?:{_PIECE})*$)")
_LONGEST_JOIN = 40
_NOT_JOINS = {
    "nightfall",
    "fallout",
    "outfall",
    "fallin",
    "bedtime",
    "washout",
    "takeout",
    "into",
    "onto",
    "intake",
}
# Words that decide a meaning, and the real words that lie a slip of the finger from them.
_OFTEN_MISTYPED = """administered ambulance anaphylaxis breakfast breathing collapsed completed consciousness
    convulsions declined detected emergency fallen floor given haemorrhage medication medicine omitted
    overdose paramedic paramedics pendant refused seizure slipped tripped swallowed tablets taken unconscious
    unresponsive unwitnessed withheld"""
_LONG_WORD = 7
_NOT_TYPOS = {
    "reused",
    "tables",
    "pedant",
    "withhold",
    "competed",
    "mediation",
    "overdoes",
    "sipped",
    "slapped",
    "slopped",
    "tipped",
    "trapped",
}


@lru_cache(maxsize=4096)
def words_of(text: str) -> str:
    """Lower-case ASCII words with a space between them. "Didn't" becomes "did not"."""
    spaced = _CASE_CHANGE.sub(" ", _CONTRACTION.sub(" not", text)).replace("&", " and ")
    words = slugify(spaced, separator=" ", entities=False, decimal=False, hexadecimal=False).split()
    return " ".join(map(_unjoined, words))


def clauses_of(text: str) -> list[str]:
    """The words of each part, since a denial reaches no further than its own."""
    return list(filter(None, map(words_of, _CLAUSE_BREAK.split(text))))


def respelt(words: str) -> str:
    """With slips in the words that matter put right, as in "siezure" and "ambulence"."""
    return " ".join(_MEANT.get(word, word) for word in words.split())


def any_of(*phrases: str) -> re.Pattern[str]:
    """A pattern for whole words."""
    return re.compile(rf"\b(?:{'|'.join(phrases)})\b")


@lru_cache(maxsize=4096)
def _unjoined(word: str) -> str:
    pieces, at = [], 0
    while word not in _NOT_JOINS and len(word) <= _LONGEST_JOIN and (piece := _FIRST_PIECE.match(word, at)):
        pieces.append(piece[0])
        at = piece.end()
    return " ".join(pieces) or word


def _typos_of(word: str) -> Iterator[str]:
    """Two letters swapped or one doubled; in a long word, also a letter dropped or a wrong vowel."""
    for at in range(1, len(word)):
        head, letter, tail = word[:at], word[at], word[at + 1 :]
        yield head + tail[:1] + letter + tail[1:]
        yield head + letter * 2 + tail
        if len(word) >= _LONG_WORD and tail:
            yield head + tail
            yield from (head + vowel + tail for vowel in "aeiou" if letter in "aeiou")


_MEANT = {
    typo: word for word in _OFTEN_MISTYPED.split() for typo in _typos_of(word) if typo not in _NOT_TYPOS
}
