"""What a label says: whose activity, which, and whether it marks a begin or an end."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from difflib import SequenceMatcher
from itertools import repeat
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from shvis_report.model.vocabulary.activities import meaning_of, names_a_visitor
from shvis_report.model.vocabulary.emergencies import is_emergency
from shvis_report.model.vocabulary.words import words_of
from shvis_report.model.wording import label_key
from shvis_report.reading import limits
from shvis_report.reading.layout import Entry

BEGIN, END = "begin", "end"
LONGEST_NAME = 200
# Damage makes new labels, so the limit is on those that are left. This bounds the work before that.
_SPELLINGS_PER_LABEL = 20
ACRONYMS = {"tv", "pc", "wc", "gp", "dvd", "cpap"}

_MARK = re.compile(r"""(.*?[^\s=])(?:\s*=\s*["“”„']?|\s+["“”„']?)(begin|start|end)["“”']?""", re.I)
_RESIDENT_PREFIX = re.compile(r"(r\d+)[._ ]+(?=[^._ ])", re.I)
_GUEST_PREFIX = re.compile(r"g\d+([._].*)?")
_EVERYONE = {"both", "all", "shared", "everyone"}
_NO_ACTIVITY = re.compile(r"other_activity|no_activity|unlabell?ed|none|null|nan|n/a|-*")
_GARBLED = re.compile(r"^(begin|end)$|[\x00-\x08\x0e-\x1f\x7f\ufffd]|\d:\d\d:\d\d|\d{4}-\d\d-\d\d")
# Where CamelCase joins two words.
_JOIN = re.compile(r"(?<=[a-z]{2})(?=[A-Z])|(?<=[A-Z][a-z])(?=[A-Z])(?<!Mc)|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_PLAIN_WORDS = re.compile(r"\w+([-'’]\w+)*")


class Label(NamedTuple):
    person: str  # as written; empty where the activity is everyone's
    written: str  # empty where the label stands for no activity
    mark: str = ""
    guest: bool = False

    @property
    def key(self) -> str:
        return label_key(self.written)


def parse_label(text: str, person: str, visitors: Collection[str], on_event: bool) -> Label:
    if not text.isascii():
        from ftfy import fix_encoding

        text = fix_encoding(text)  # Excel opens UTF-8 as Windows-1252, and saves "MÃ©dicaments"
    mark = ""
    if on_event and (marked := _MARK.fullmatch(text)):
        text, mark = marked[1], END if marked[2].lower() == END else BEGIN
    if not person and (prefix := _RESIDENT_PREFIX.match(text)):
        person, text = prefix[1], text[prefix.end() :]
    key = label_key(text)
    if _NO_ACTIVITY.fullmatch(key) or (on_event and not mark and key == "other"):
        return Label(resident_in(person), "")
    meaning = meaning_of(text)
    # Whoever gives a dose or finds an emergency, it is the resident's.
    is_own = not {"medication", "emergency"}.isdisjoint((meaning.family, meaning.undone))
    if _is_guest(person) and not is_own:
        return Label("", f"{person}.{text}", mark, guest=True)
    opens_with_guest = _is_guest(re.split(r"[._](?!giver)", key)[0]) and not is_own
    return Label(
        resident_in(person),
        text,
        mark,
        key in visitors or opens_with_guest or bool(_GUEST_PREFIX.fullmatch(key)),
    )


def resident_in(person: str) -> str:
    """A cell of the resident column, or "" where it names everyone or a guest."""
    return "" if label_key(person) in _EVERYONE or _is_guest(person) else person


def _is_guest(name: str) -> bool:
    word = re.sub(r"_|\d+$", "", label_key(name))
    return word == "g" or (word.isalpha() and names_a_visitor(word) and words_of(word) == word)


def is_garbled(text: str) -> bool:
    """Whether a text is too long to be a name, or holds stray bytes or a piece of another line."""
    return len(text) > LONGEST_NAME or _GARBLED.search(text) is not None


def likely_labels(
    entries: Sequence[Entry], counts: Iterable[int], on_events: Iterable[int], cut_short: Iterable[int]
) -> tuple[list[str], NDArray[np.bool_]]:
    """What each entry's label probably was, and which labels are too damaged to be used.

    `cut_short` are the entries of last lines that have no newline.
    """
    keys = [label_key(entry.label) for entry in entries]
    written = dict(zip(keys, (entry.label for entry in entries), strict=True))
    limits.LABELS.check(len(written) / _SPELLINGS_PER_LABEL)
    seen = totals(keys, counts)
    originals = {
        key: original
        for key, original in _misspellings(seen).items()
        # Beside its marks, an activity's bare name is the label of a single event.
        if parse_label(written[original], "", (), on_event=True).key != key
        and (not is_emergency(written[key]) or is_emergency(written[original]))
    }
    # A machine writes events, so a near miss there is damage. In a typed table it may be meant.
    damaged = originals.keys() & totals(keys, on_events)
    for key in (keys[entry] for entry in cut_short):
        wholes = [whole for whole in sorted(seen) if _is_cut_short(key, whole)]
        if wholes and seen[key] == 1:
            originals[key] = max(wholes, key=seen.__getitem__)
            damaged.add(key)
    likely = [
        written[originals[key]] if key in originals else entry.label
        for key, entry in zip(keys, entries, strict=True)
    ]
    garbled = np.array(
        [entry.settled != "emergency" and is_garbled(entry.label + entry.person) for entry in entries]
    )
    return likely, garbled | np.array([key in damaged for key in keys])


def _misspellings(counts: Counter[str]) -> dict[str, str]:
    """Rare labels that are a far commoner one cut short or off by a character, each with that one."""
    common = sorted(counts, key=lambda text: (-counts[text], text))[:200]
    found = {}
    for text, count in counts.items():
        # One or two lines are rare beside twenty; more have to be outnumbered a hundredfold.
        enough = 20 if count <= 2 else 100 * count
        originals = (other for other in common if counts[other] >= enough and _is_damaged(text, other))
        if original := next(originals, None):
            found[text] = original
    return found


def _is_cut_short(text: str, whole: str) -> bool:
    """Whether a label stops inside a word of another: "eat" may stand beside "eat_lunch", "eat_l" not."""
    return whole.startswith(text) and whole[len(text) : len(text) + 1].isalpha()


def _is_damaged(text: str, whole: str) -> bool:
    if whole.startswith(text):
        return True
    if abs(len(text) - len(whole)) > 1 or len(set(text) ^ set(whole)) > 2:
        return False
    if re.sub(r"\d", "0", text) == re.sub(r"\d", "0", whole):  # as r1_sleep and r2_sleep
        return False
    matched = sum(block.size for block in SequenceMatcher(None, text, whole).get_matching_blocks())
    return matched >= max(4, len(text) - 1, len(whole) - 1)


def display_name(spellings: Iterable[str]) -> str:
    """Plain words in sentence case, whichever way they were spelt; anything else as typed."""
    typed = min(spellings)
    key = label_key(_JOIN.sub(" ", typed))
    # Vowel signs and accents that have no composed form are parts of words too.
    letters = "".join(letter for letter in key if not unicodedata.category(letter).startswith("M"))
    if not _PLAIN_WORDS.fullmatch(letters):
        return typed
    name = " ".join(word.upper() if word in ACRONYMS else word for word in key.split("_"))
    return name[0].title() + name[1:]


def usual_spellings(names: Sequence[str], counts: Iterable[int] | None = None) -> list[str]:
    """Each name as it is most often spelt, where spellings differ only in case, spaces or underscores."""
    tally = totals(names, repeat(1) if counts is None else counts)
    usual = {label_key(name): name for name in sorted(tally, key=lambda name: (tally[name], name))}
    spelling = {name: unicodedata.normalize("NFC", usual.get(label_key(name), name)) for name in set(names)}
    return [spelling[name] for name in names]


def totals(names: Iterable[str], counts: Iterable[int]) -> Counter[str]:
    """The sum for each name, leaving out the empty name and sums of 0."""
    sums: Counter[str] = Counter()
    for name, count in zip(names, counts, strict=False):
        if name and count:
            sums[name] += int(count)
    return sums
