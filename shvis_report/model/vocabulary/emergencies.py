"""Whether a carer's words record an emergency.

Other senses of the words are struck out, so "fell asleep, later found on the floor" is one. A sign that is
left counts unless the words beside it deny it, only speak of it, or say it of a thing. In doubt, it counts.
"""

import re
from collections.abc import Iterator

from shvis_report.model.vocabulary.emergency_signs import (
    DEVICE,
    FALL,
    KIND,
    MISHAP,
    NAMED,
    OTHER_SENSES,
    RAISED,
    THING,
    TOLD,
    WHOSE,
)
from shvis_report.model.vocabulary.words import any_of, clauses_of, respelt

_REACH = 80  # letters either side of a sign that can bear on it


def _ending_in(*phrases: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(phrases)})$")


# These match what stands before a sign.
_DENIED = _ending_in(
    r"(no|nil|zero|0|without|denies|denied|not|never|non)( (any|further|more|new|recent|other|known|a"
    r"|an|the|had|have|has|been|was|signs?|evidence|reports?|reported|episodes?|complaints?|of|c o|need|for"
    r"|to|call|require|go|slips?|trips?|and(?<=trips and)))* ",
    r"(no|nil|without|denies|denied)(?! answer| response| reply)( \w+){1,8} n?or (\w+ )?",
)
_SUPPOSED = _ending_in(
    r"(nearly|almost|near|avoid\w*|prevent\w*|reduce|prone to|(risk|fear|afraid|scared|frightened|history|hx"
    r"|case|event) of|(worried|worries|anxious|nervous|advice|advised) (about|of|on|re)|h o|previous|anti"
    r"|might|(she|he) (will|may|could)|stop h(er|im)|in an"
    rf"|(how|when|reminded|told|advised) to( use| call)?) {WHOSE}(\w+ (and|or) )?",
    r"(if|in case|unless) ((?!after|following)\w+ ){0,4}",
    r"^(her|his|a) (sister|brother|friend|neighbou?r|daughter|son|grand(son|daughter)) ((has|had|a) )*",
)
_OF_A_THING = re.compile(
    rf"(?P<object>\b(over|on|in|off|with|without|using|for|by|to) {WHOSE}(\w+ )??)?\b{THING} "
    rf"((was|were|is|are|has|have|had|been|keeps?|all|found|left|lying|taken|spilt|dropped|{FALL}|slipped"
    rf"|(off|from|out of) {WHOSE}\w+) )*$"
)
_HAPPENED = _ending_in(r"(had|having|after|following|(un)?witnessed) ((a|an|another|her|his) )?(\w+ )?")

# These match what follows one.
_RULED_OUT = re.compile(
    r" ((was|were|is|today|overnight|detected|reported) )?"
    r"(not (needed|required|called|detected)|(none|nil|no|0|false)$|(\w+ ){0,2}if\b)"
    r"|( \w+){0,3} (last (year|month|winter|spring|summer|autumn)|(years?|months?) ago|in (19|20)\d\d)\b"
)
_A_TOPIC = re.compile(
    r" ((care|and \w+|first aid|to|for|as a) )?((team|nurse)(?! (was )?(called|attended|arrived|informed))"
    r"|risks?|prevention|precautions?|awareness|hazard|(home )?safety|history|free|clinic|class|training"
    r"|course|assessment|review|plan|protocol|policy|advice|leaflet|diary|chart|form signed|decision"
    r"|meds?|medic(?!al)\w+|prescription|supply|contacts?|numbers?|details|mat|kit|bag|pack|key|exit|light\w*"
    r"|plumber|electrician|dent(ist|al)|repair|transport|booked|charity|donation|raffle|fundrais\w+|coffee"
    r"|test\w*|drill|practice)\b"
)
# In a clause beside a name, these take it back, unless it is said to have happened.
_TAKEN_BACK = any_of(
    r"^((weekly|monthly|routine|system|just|only|a) )*(test(ed|ing)?|drill)( (call|only|ok|passed))?$",
    rf"^(test|false) (falls?|emergency|sos|panic|{KIND}*{DEVICE})|false (alarm|alert|positive|activation)",
    rf"(^|{RAISED} (\w+ ){{0,3}})(by (mistake|accident)|in error|accidental(ly)?$)|accidental\w* {RAISED}",
)
_ANSWERED_NO = any_of(r"^(none|nil|no|0|false|n a|not (needed|required))( (today|reported|noted))?$")
# One denial covers a list, as in "no falls, seizures or choking".
_DENIED_LIST = re.compile(r"\b(no|nil|denies) (\w+( \w+)?, ){1,5}(\w+ ){0,2}or\b", re.I)


def is_emergency(text: str) -> bool:
    text = _DENIED_LIST.sub(lambda found: found[0].replace(",", " or"), text)
    clauses = list(map(respelt, clauses_of(text)))
    return any(
        _tells_of_one(clause, clauses[max(at - 1, 0) : at + 2], "".join(clauses[at + 1 : at + 2]))
        for at, clause in enumerate(clauses)
    )


def _tells_of_one(clause: str, nearby: list[str], following: str) -> bool:
    said = OTHER_SENSES.sub("-", f"{clause} no" if _ANSWERED_NO.search(following) else clause)
    return (
        any(_signs(TOLD, said))
        or any(not _is_a_things(before) for before, _ in _signs(MISHAP, said))
        or any(
            not _A_TOPIC.match(after)
            and (_HAPPENED.search(before) or not any(map(_TAKEN_BACK.search, nearby)))
            for before, after in _signs(NAMED, said)
        )
    )


def _signs(pattern: re.Pattern[str], clause: str) -> Iterator[tuple[str, str]]:
    """The words before and after each sign that is neither denied nor supposed."""
    for sign in pattern.finditer(clause):
        before = clause[max(sign.start() - _REACH, 0) : sign.start()]
        after = clause[sign.end() : sign.end() + _REACH]
        if not (_DENIED.search(before) or _SUPPOSED.search(before) or _RULED_OUT.match(after)):
            yield before, after


def _is_a_things(before: str) -> bool:
    """In "tripped over the cat onto the floor", it is not the cat that is on the floor."""
    thing = _OF_A_THING.search(before)
    return bool(thing and not thing["object"])
