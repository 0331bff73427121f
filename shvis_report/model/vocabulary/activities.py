"""Which family a label belongs to, from the config or from the words in it."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from slugify import slugify

from shvis_report.model.settings import Family, Resident

_VISITORS = r"guests?|visitors?|carer|caregiver|nurse|technicians?|besuch|visitas?|visite"
_UNLESS_TAKEN = r"^(?!.*\b(took|taken|given|ate)\b).*\b"  # "meds taken after a reminder" were taken
_NOT_DONE = (
    r"^(no|not)|no (meds|medic\w+|pills|tablets|meals?|breakfast|lunch|dinner)"
    r"|(not|didn t|never) (take|taken|given|eat|eaten|had|done)|untaken|uneaten"
    rf"|{_UNLESS_TAKEN}(missed|skipped|refus\w+|declined|forg[eo]t\w*|omitted|withheld|remind\w*)"
    r"|vergessen|verweigert|oubli\w*|olvid\w*|vergeten|geweigerd"
)
_SUPPLY = r"(re)?fill|collect|pick\w* up|order|deliver|buy|bought|review|store"
_DRUGS = "farin|formin|statin|pril|sartan|olol|dipine|prazole|semide|cillin|mycin|xaban|thyroxine|profen"

# Tried in order on a label's words, without accents, so "bed to toilet" is no sleep and "wash dinner
# dishes" no meal. Beside English stand the commonest words of a few other languages.
_WORDS: tuple[tuple[Family | None, str], ...] = (
    ("emergency", r"falls?|fallen|fell|(found|lying) on (the )?floor|collapsed?|fainted"),
    ("emergency", r"paramedics?|ambulance|emergency|sos|panic|sturz|chute|caida"),
    (None, r"dish(es|washer|washing)|wash\w* dish|laundry|(make|making|change) bed"),
    (None, r"clean\w*(?! teeth)|wash(ing)? (up|clothes|machine)|pets?|cat|dog"),
    (None, rf"{_NOT_DONE}|^(test|false)|.* (test|drill|order)"),
    ("rest", r"meditat\w*"),
    (
        "nap",
        r"naps?|napping|doz(e|ing)|a?sleep\w* (out of bed|(in|on) (the )?(\w*chair|sofa|couch))|siest[ae]",
    ),
    ("medication", r"meds?|medicines?|medica[tmc]\w*|medikament\w*|medicijn\w*|pills?|tablets|tabletten"),
    ("medication", r"drugs?|insulin|inhaler|dose|pastillas?|(take|took) tablet|eye drops|farmaci|leki"),
    ("medication", rf"aspirin|paracetamol|\w{{3,}}({_DRUGS})"),
    ("toilet", r"toilet\w*|wc|loo|lavatory|commode|bathroom|restroom|inodoro"),
    ("washing", r"bath|bathe|bathing|shower\w*|hygiene|groom\w*|teeth|shav(e|ing)|dusche\w*|douche\w*|ducha"),
    ("meals", r"eat|eating|meals?|cook\w*|breakfast|lunch|dinner|supper|brunch|snacks?"),
    ("meals", r"\w*essen|fruhstuck|kochen|repas|dejeuner|diner|desayuno|almuerzo|comida|cena|comer|ontbijt"),
    ("visitors", _VISITORS),
    (
        "sleep",
        r"sleep|sleeping|asleep|((go|went) to|in) bed|^bed$|schlaf|schlafen|dormir|sommeil|slapen",
    ),
    ("rest", r"relax\w*|rest|resting|tv|television|read|reading|sit|sitting|sofa|fernsehen|lesen|in bed"),
    ("enter", r"enter(ing)? (home|house)|^enter$|(return|arriv|com)\w* home|back home"),
    ("leave", r"leav(e|ing) (home|house)|^leav(e|ing)$|left home|exit (home|house)"),
    ("out", r"^(out|outside|outdoors)$|away|outing|out of (home|house)|(go|going|went|step) out|shopping"),
    ("out", r"hospital|respite|krankenhaus|hopital|ziekenhuis"),
)
# Words that keep a label out of a family. Those for an emergency are few: "fall, not hurt" is a fall.
_UNLESS: dict[Family | None, str] = {
    "emergency": r"^(test|false)|no falls?|^no emergency|false alarm|(?<!blood )test$|drill"
    r"|(fall\w*|fell) asleep|jeden fall"
    r"|falls? (clinic|prevention|risk|assessment|class|team)|prevent\w* falls?|emergency contacts?"
    r"|(pendant|alarm|button|cord|detector) (check|test|charg|batter)\w*"
    r"|(check|test|charg)\w* (\w+ )?(pendant|alarm|button|cord|detector)",
    "medication": rf"{_UNLESS_TAKEN}({_SUPPLY})\w*",
    "sleep": r"awake|(tv|television|radio|read\w*|sit\w*|phone) in bed|(cannot|t|not|unable to) sleep",
    "out": r"put\w*|tidy\w*|clear\w*|throw\w*|online|list|deliver\w*|unpack\w*|call\w*|phone\w*|bed",
}


def _any_of(words: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{words})\b")


_PATTERNS = tuple((family, _any_of(words)) for family, words in _WORDS)
_EXCEPTIONS = {family: _any_of(words) for family, words in _UNLESS.items()}

# Labels that have a plainer name within a sentence. Any other is quoted as it is written.
NOUNS = {
    "bathe": "bath", "bath": "bath", "bathing": "bath", "shower": "shower", "showering": "shower",
    "breakfast": "breakfast", "lunch": "lunch", "dinner": "dinner", "supper": "supper",
    "read": "reading", "reading": "reading", "groom": "grooming", "grooming": "grooming",
    "watch_tv": "watching TV", "relax": "relaxing", "dress": "dressing",
    "personal_hygiene": "personal hygiene", "housekeeping": "housekeeping",
}  # fmt: skip


@dataclass(frozen=True)
class Meaning:
    family: Family | None = None  # None where unknown, and for a row that does not count as done
    undone: Family | None = None  # the family of what such a row is about, if that is known
    instead_of: str = ""  # the label that it would have had if done, where an outcome column tells
    outcome: str = ""  # its own words, such as "out of stock"; "" for a row that counts as done


def meanings_of(
    labels: Iterable[str], settings: Resident, settled: Mapping[str, Meaning]
) -> dict[str, Meaning]:
    """By the config, or else as the log's layout has `settled`, or else by the words in the label."""
    configured = {
        label: Meaning(family) for family, members in settings.families.items() for label in members
    }
    return {
        label: configured.get(label) or settled.get(label) or Meaning(_family_by_words(label))
        for label in labels
    }


def families_of(labels: Iterable[str], settings: Resident) -> dict[str, Family | None]:
    configured = {label: family for family, members in settings.families.items() for label in members}
    return {label: configured.get(label) or _family_by_words(label) for label in labels}


def words_of(label: str) -> str:
    return slugify(label, separator=" ")


def names_a_visitor(label: str) -> bool:
    """As "lunch with visitor" does, although its family is meals."""
    return bool(_any_of(_VISITORS).search(words_of(label)))


def _family_by_words(label: str) -> Family | None:
    words = words_of(label)
    barred = {family for family, pattern in _EXCEPTIONS.items() if pattern.search(words)}
    return next(
        (family for family, pattern in _PATTERNS if family not in barred and pattern.search(words)), None
    )
