"""What a label means, from the config or from the words in it."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache

from shvis_report.model.settings import Family, Resident
from shvis_report.model.vocabulary.emergencies import is_emergency
from shvis_report.model.vocabulary.outcomes import denies
from shvis_report.model.vocabulary.words import any_of, respelt, words_of

_VISITORS = r"guests?|visitors?|carer|care ?giver|nurse|staff|technicians?|besuch|visitas?|visite"
_MEDICATION = r"meds?|medicines?|medica[tmc]\w*|medikament\w*|medicijn\w*|pills?|tablets|tabletten"
# Whatever is in a medicine column is a dose. In a general diary there is only the name to go by: the stems
# that generic names share, the commonest names that have none, or a strength.
_DRUG_STEMS = (
    r"farin|parin|xaban|gatran|[ou]grel|formin|gliptin|gliflozin|glutide|azide|statin|pril|sartan|olol|dipine"
    r"|[ao]zosin|ulosin|semide|tanide|actone|prazole|tidine|cillin|mycin|cycline|floxacin|thyroxine|profen"
    r"|fenac|codone|codamol|morphine|dopa|giline|nirole|pexole|pezil|mantine|stigmine|azepam|[ai]zepine"
    r"|[ai]apine|zapine"
    r"|peridone|peridol|oxetine|alopram|triptyline|faxine|opiclone|pentin|gabalin|racetam|dronate|[oa]sone"
    r"|solone|butamol|tropium|asteride|purinol|prost|fenacin"
)
_DRUG_NAMES = (
    r"aspirin|paracetamol|acetaminophen|codeine|morphine|tramadol|naproxen|digoxin|sertraline|lithium|senna"
    r"|lactulose|methotrexate|galantamine|sinemet|madopar|aricept|eliquis|xarelto|coumadin|lasix|lantus"
    r"|tylenol|ventolin|vitamins?|antibiotics?|painkillers?|statins?|laxatives?|nebuli[sz]er"
)

# Tried in order on a label's words, so "bed to toilet" is no sleep and "wash dinner dishes" no meal.
# Beside English stand the commonest words of a few other languages.
_WORDS: tuple[tuple[Family | None, str], ...] = (
    (None, r"dish(es|washer|washing)|wash\w* dish|laundry|(make|making|change) bed"),
    (None, r"clean\w*(?! teeth)|wash(ing)? (up|clothes|machine)|pets?|cat|dog"),
    (None, r"^(test|false)|(?<= )(test|drill|order)"),
    ("rest", r"meditat\w*"),
    ("nap", r"naps?|napping|doz(e|ed|ing)|siest[ae]"),
    ("nap", r"a?sleep\w* (out of bed|(in|on) (the )?(\w*chair|sofa|couch))"),
    ("medication", rf"{_MEDICATION}|drugs?|insulin|inhaler|doses?|pastillas?|farmaci|leki|lekarstv\w*"),
    ("medication", r"(take|took|taking) tablet|tablet (taken|given|refused|missed|found)|eye drops|dosette"),
    ("medication", rf"{_DRUG_NAMES}|\w{{2,}}({_DRUG_STEMS})|\d+ (mg|mcg|iu|units)"),
    ("toilet", r"toilet\w*|wc|loo|lavatory|commode|bathroom|restroom|inodoro"),
    ("washing", r"bath|bathe|bathing|shower\w*|hygiene|groom\w*|teeth|shav(e|ing)|dusche\w*|douche\w*|ducha"),
    ("washing", r"(strip|body|bed|full|morning|evening|had a) wash|wash and dress|personal care"),
    ("meals", r"eat|eating|meals?|cook\w*|breakfast|lunch|dinner|supper|brunch|snacks?"),
    ("meals", r"\w*(?<!verg)essen|fruhstuck|kochen|repas|dejeuner|diner|desayuno|almuerzo|comida|cena|comer"),
    ("meals", r"ontbijt"),
    ("visitors", _VISITORS),
    ("sleep", r"sleep|sleeping|asleep|((go|went) to|in) bed|^bed$|schlaf|schlafen|dormir|sommeil|slapen"),
    ("rest", r"relax\w*|rest|resting|tv|television|read|reading|sit|sitting|sofa|fernsehen|lesen|in bed"),
    ("enter", r"enter(ing)? (home|house)|^enter$|(return|arriv|com|came)\w* home|back home"),
    ("leave", r"leav(e|ing) (home|house)|^leav(e|ing)$|left (the )?(home|house)|exit (home|house)"),
    ("out", r"^(out|outside|outdoors)$|away|outing|out of (home|house)|(go|going|went|step) out|shopping"),
    ("out", r"hospital|respite|krankenhaus|hopital|ziekenhuis|holidays?|vacation|trip|travel\w*|^absen\w+"),
)
_PATTERNS = tuple((family, any_of(words)) for family, words in _WORDS)
_UNLESS_TAKEN = r"^(?!.*\b(took|taken|given|ate)\b).*\b"  # "meds taken after a reminder" were taken
# Words that keep a label out of a family.
_EXCEPTIONS: dict[Family | None, re.Pattern[str]] = {
    "medication": any_of(
        rf"{_UNLESS_TAKEN}((re)?fill|collect|pick\w* up|order|deliver|buy|bought|review|store|remind)\w*",
        rf"{_UNLESS_TAKEN}(due|scheduled|pending|snoozed|count(ed)?|audit|list|prepared|sort(ed|ing)?)",
    ),
    "meals": any_of(rf"{_UNLESS_TAKEN}(remind|deliver)\w*"),
    "sleep": any_of(r"awake|(tv|television|radio|read\w*|sit\w*|phone) in bed"),
    "out": any_of(
        r"put\w*|tidy\w*|clear\w*|throw\w*|online|list|deliver\w*|unpack\w*|call\w*|phone\w*|bed",
        r"plan\w*|book\w*|photos?|hazard|letter|bank holiday|watch\w*|passed away|(right|straight) away",
        r"programme|channel|magazine|brochure",
    ),
}
_PLAIN_DENIAL = any_of(r"no|not|never|unable|refus\w+|declin\w+|missed|skipped|cancell?ed|forg[eo]t\w*")
# What a label is about, as opposed to what it says of that.
_SUBJECT = re.compile(
    r"^((morning|midday|evening|night|am|pm)\W*)?"
    r"(medications?|medicines?|meds|pills|tablets|breakfast|lunch|dinner|supper|meal)(?-i:(?![a-z]))\W*",
    re.I,
)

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
    return {label: configured.get(label) or settled.get(label) or meaning_of(label) for label in labels}


@lru_cache(maxsize=4096)
def meaning_of(label: str) -> Meaning:
    """By its words alone. The label as typed is best, since its capitals show where words are joined."""
    if is_emergency(label):
        return Meaning("emergency")
    words = respelt(words_of(label))
    barred = {family for family, pattern in _EXCEPTIONS.items() if pattern.search(words)}
    family = next((each for each, pattern in _PATTERNS if each not in barred and pattern.search(words)), None)
    if family is None or not _is_undone(label, family):
        return Meaning(family)
    said = " ".join(_SUBJECT.sub("", label.replace("_", " ")).split()).strip("()[] ")
    return Meaning(undone=family, outcome=(said if " " in said else words_of(said)).lower() or "not done")


def _is_undone(label: str, family: Family) -> bool:
    """Doses and meals have many ways of not happening. "Left in a taxi" and "empty commode" did happen."""
    return denies(label) and (
        family in ("medication", "meals") or bool(_PLAIN_DENIAL.search(words_of(label)))
    )


def names_a_visitor(label: str) -> bool:
    """As "lunch with visitor" does, although its family is meals."""
    return bool(any_of(_VISITORS).search(words_of(label)))
