"""What a label says: whose activity, which, and whether it marks a begin or an end."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from difflib import SequenceMatcher
from itertools import repeat
from typing import NamedTuple

from shvis_report.model.wording import label_key

BEGIN, END = "begin", "end"
LONGEST_NAME = 200
ACRONYMS = {"tv", "pc", "wc", "gp", "dvd", "cpap"}

_MARK = re.compile(r"""(.*?[^\s=])(?:\s*=\s*["“”„']?|\s+["“”„']?)(begin|start|end)["“”']?""", re.I)
_RESIDENT_PREFIX = re.compile(r"(r\d+)[._ ]+(?=[^._ ])", re.I)
_GUEST = re.compile(r"(g\d+|care_?giver|carer)([._].*)?")
_GUEST_PERSON = re.compile(r"(g|guest|visitor|care_?giver|carer|nurse|staff)_?\d*")
_EVERYONE = {"both", "all", "shared", "everyone"}
# The last is the type of sensor, which stands where the label would in unlabelled CASAS logs.
_NO_ACTIVITY = re.compile(r"other_activity|no_activity|unlabell?ed|none|null|nan|n/a|-*|control4-.*")
_GARBLED = re.compile(r"^(begin|end)$|[\x00-\x08\x0e-\x1f\x7f\ufffd]|\d:\d\d:\d\d|\d{4}-\d\d-\d\d")
_PLAIN_WORDS = re.compile(r"\w+([-'’]\w+)*")


class Label(NamedTuple):
    person: str  # as written; empty where the activity is everyone's
    written: str  # empty where the label stands for no activity
    mark: str
    guest: bool

    @property
    def activity(self) -> str:
        return label_key(self.written)


def parse_label(text: str, person: str, visitors: Collection[str], on_event: bool) -> Label:
    mark = ""
    if on_event and (marked := _MARK.fullmatch(text)):
        text, mark = marked[1], END if marked[2].lower() == END else BEGIN
    if not person and (prefix := _RESIDENT_PREFIX.match(text)):
        person, text = prefix[1], text[prefix.end() :]
    key = label_key(text)
    if _NO_ACTIVITY.fullmatch(key) or (on_event and not mark and key == "other"):
        return Label(person, "", "", guest=False)
    if _GUEST_PERSON.fullmatch(label_key(person)):
        return Label("", f"{person}.{text}", mark, guest=True)
    guest = key in visitors or _GUEST.fullmatch(key) is not None
    return Label("" if label_key(person) in _EVERYONE else person, text, mark, guest)


def is_garbled(text: str) -> bool:
    """Whether a text is too long to be a name, or holds stray bytes or a piece of another line."""
    return len(text) > LONGEST_NAME or _GARBLED.search(text) is not None


def misspellings(counts: Counter[str]) -> dict[str, str]:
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


def is_cut_short(text: str, whole: str) -> bool:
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
    key = label_key(typed)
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
