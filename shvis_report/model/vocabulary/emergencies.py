"""Whether a carer's words record an emergency.

Harmless uses are struck out and the rest is searched, so "fell asleep, later found on the floor" is one.
"""

from shvis_report.model.vocabulary.words import any_of, clauses_of, words_of

_FALL = r"falls?|fallen|fell|falling"
_GROUND = r"(floor|ground|carpet|tiles)"
_DEVICE = r"(pendant|lifeline|careline|cord|(call|help|red|care|personal) (button|bell|alarm)|button|alarm)"
_NUMBER = r"(999|911|112|000)"
_THING = (
    r"(keys?|glasses|spectacles|remote|phone|purse|wallet|post|mail|letters?|clothes|clothing|laundry|towels?"
    r"|rubbish|food|crumbs|water|urine|tea|milk|cups?|mug|plates?|glass|vase|books?|pictures?|lamp|shelf|tree"
    r"|branch|fence|leaves|snow|rain|tablets?|pills?|meds|medic\w+|dose|cat|dog|hearing aid|dentures|teeth"
    r"|stick|frame|sensor|pendant|rug|mat|box|bag|slippers?|shoes?|fuse|electrics?|power|breaker|switch)"
)

_EMERGENCY = any_of(
    _FALL,
    r"slipped|tripped|tumbled?|toppled|collapsed?|fainted|faint|blacked out|blackout|passed out|slumped",
    r"slid (off|from|out of|to|down)|lost (\w+ )?(balance|footing)|legs? (gave way|buckled)",
    r"(had|has had) a (slip|trip and|stroke|fit|turn|funny turn)|came off the (\w+ )?(bed"
    r"|chair|toilet|commode)",
    rf"(on|onto|off|from|to) (the |her |his )?(\w+ ){{0,2}}{_GROUND}",
    r"(found|discovered) (\w+ ){0,2}(lying|laying|down|outside|wandering|face down)|man down|person down",
    r"(bottom|foot) of (the )?stairs|(unable to|not) get (back )?(up|off the|out of the bath)",
    r"(stuck|trapped) (in|on) (the )?(bath|shower|toilet|stairs)",
    r"unresponsive|unconscious|unrousable|(not|non) (responding|responsive|breathing|conscious|rousable)",
    r"(not|unable to) (be )?(wake|woken|roused?|breathe)|struggling to breathe|difficulty breathing",
    r"breathing difficult\w+|choking|choked|seizures?|convuls\w+|chest pains?|heart attack"
    r"|cardiac arrest|cpr",
    r"(suspected|possible|signs of|mini) (a )?stroke|^stroke$|overdosed?|anaphyla\w+|head (injury|wound)",
    r"(hit|banged|bumped|cut) (\w+ )?head|bleeding (heavily|badly)|(heavy|severe) bleeding",
    r"(broken|fractured|broke) (\w+ )?(hip|wrist|leg|arm|ankle)|missing person|(gone|went|reported) missing",
    r"paramedics?|ambulance|emergency|sos|panic|ems|a and e|blue light\w*|rushed to",
    rf"(call\w*|rang|dial\w*|phoned) {_NUMBER}|{_NUMBER} (was )?(call\w*|rung|dial\w*|phoned)|^{_NUMBER}$",
    rf"{_DEVICE} (was )?(press|pull|push|activat|rais|trigger)\w*|(pendant|lifeline"
    r"|careline) (alarm|alert|call)",
    rf"(press|pull|push|activat|rais)\w* (\w+ ){{0,2}}{_DEVICE}|(call\w*|shout\w*|cr(y|ied"
    r"|ying)) (out )?for help$",
    r"(smoke|fire|gas|co|monoxide) (alarm|detected|leak)|(house|kitchen|pan) fire|on fire"
    r"|fire brigade|^fire$",
    r"sturz|gesturzt|notfall|notruf|chutes?|tombee?|caida|cayo|caduta|gevallen|queda|upadek|ambulan[cz]\w+",
)

_HARMLESS = any_of(
    rf"({_FALL}) (back |fast )?(asleep|to sleep|out with|behind|for|in love|silent|quiet|due)|jeden fall",
    r"(nearly|almost|near|avoid\w*|prevent\w*|(risk|fear|afraid|scared"
    rf"|history) of) (a )?({_FALL}|slip\w*|trip\w*)",
    r"(previous|last \w+( s)?|old|niagara|this|early|late) falls?|falls? (last|in 19|in 20)\w*",
    r"falls? (clinic|prevention|risk|assessment|class|team|nurse|review|training|awareness|plan|mat|advice)",
    r"fall (clean\w*|festival|fair|leaves|foliage|harvest|decorat\w+|season|back|colou?rs)",
    r"(falls?|emergency|panic|smoke|fire) (detector|sensor|pendant|alarm|button|cord)"
    r" (\w+ )?(worn|fitted|installed|in place|on$|ok|offline|online|replaced|serviced)",
    r"emergency (contacts?|numbers?|plumber|electrician|dentist|dental|repair|plan|kit|bag|pack|key|light\w*"
    r"|supply|prescription|exit)|non emergency|ambulance transport|(booked|routine|transport) ambulance",
    r"slipped (out$|out (to|for)|(\w+ )?(shoes|slippers|coat|mind)|into (bed|a nap|sleep)|on (her|his) \w+)",
    rf"(?<!over )(?<!on )(?<!over the )(?<!on the )(?<!over a )(?<!in )(?<!off )\b{_THING}"
    rf" ((was|were|had|has|found|left|spilt|spilled|dropped|lying|all|is|are) )*"
    rf"({_FALL}|tripped|slipped|toppled|collapsed|(gone|went) missing|(on|onto|off"
    rf"|from) (\w+ ){{0,3}}{_GROUND})"
    rf"( (on|onto|to) (\w+ ){{0,3}}{_GROUND})?",
    rf"tripped (the |a )?(fuse|sensor|switch|breaker|electrics?)|^{_THING} (\w+ )?missing",
    r"(spil\w+|dropp\w+|mop\w*|swe\w+|vacuum\w*|hoover\w*|yoga|exercis\w+|stretch\w*|play\w*"
    r"|picnic|mattress)"
    rf" (\w+ ){{0,5}}{_GROUND}|(ground|first|second|third|top|upper|lower|pelvic|dance|\d+ \w\w) floor",
    r"blackout (blinds?|curtains?)|faint (smell|line|rash|noise|mark)|(felt|feeling|feels) faint",
    r"tumble dr\w+|passed out (the|\w+s)|(did|would|wo) not get up|(not|to) get up (until|till|before)",
    r"found (\w+ )?lying (in|on) (\w+ )?(bed|sofa|couch)|found (\w+ )?(sitting|lying) down"
    r"|seizure (med\w*|free)",
    r"(watch\w*|read\w*|talk\w* about|chat\w* about|programme|documentary|film) (?!.*\b(fell"
    r"|found|fallen)\b).*",
)

# These deny what follows them in a clause, or all of it.
_DENIED = any_of(
    r"(no|without|zero|0|denies|denied|nil) (?!answer|response|reply|one|pulse|injur|warning)(\w+ ){0,3}?"
    rf"({_FALL}|emergenc\w+|seizures?|chest pains?|ambulance|paramedics?|choking|slips?"
    r"|head injury)( (or|nor) \w+)*",
    rf"(not|never) (had |have )?(a |an |any )?({_FALL}|emergency|on the floor|hit \w+ head)",
    r"(ambulance|paramedics?|999) (was |were )?not (needed|required|called)",
)
_REHEARSAL = any_of(
    r"^(test|false)|false alarm|(?<!blood )(?<!urine )test(ed|ing)?$|drill|by (mistake"
    r"|accident)|accidentally press\w*",
    rf"({_DEVICE}|detector|sensor) (check|test|charg|batter)\w*",
    rf"(check|test|charg)\w* (\w+ ){{0,2}}({_DEVICE}|detector|sensor)",
    r"(falls?|emergency|emergencies) (none|nil|no|0)$",
)
# What someone saw, which no word about a test or a check takes back.
_WITNESSED = any_of(r"fell|fallen|found|collapsed|unresponsive|unconscious")


def is_emergency(text: str) -> bool:
    said = " / ".join(_what_happened(clause) for clause in clauses_of(text))
    if _REHEARSAL.search(words_of(text)) and not _WITNESSED.search(said):
        return False
    return any(_EMERGENCY.search(clause.strip()) for clause in said.split("/"))


def _what_happened(clause: str) -> str:
    return _HARMLESS.sub("-", _DENIED.sub("-", clause))
