"""Whether words say that something was done. Only what is known to mean done counts as done."""

from typing import Literal

from shvis_report.model.settings import Family, Outcomes
from shvis_report.model.vocabulary.words import any_of, clauses_of, respelt, words_of
from shvis_report.model.wording import label_key

Outcome = Literal["done", "not_done", "unknown"]

_TICKS = "✓✔☑✅√🗸"
_CROSSES = "✗✘✕✖❌☐"
_YES = any_of(r"^(y|yes|true|1|1 0|ja|oui|si|sim|tak|ok|okay|tick|ticked|checked)$")
_ALL_WELL = any_of(r"^no (concerns?|issues?|problems?)$")
_NO = any_of(r"^(n|no|false|0|0 0|nein|non|nee|nie|nao|none|nil|nothing)$")
_LEAD_IN = (
    r"((all|both|fully|successfully|self|was|were|has|had|have|been|now|later|eventually|finally|she|he|and"
    r"|resident|client|dose|doses|meds|medication|tablets|pills|patch|cream|drops|meal|task|visit|prompted"
    r"|reminded|yes|marked|recorded|confirmed|observed|witnessed|seen|assisted|supervised|as) )*"
)
_DONE = any_of(
    rf"^{_LEAD_IN}(given|gave|taken|taking|took|done|complete|completed|finished|administered|admin|applied"
    r"|swallowed|injected|inhaled|instilled|inserted|accepted|received|drank|drunk|eaten|ate|consumed"
    r"|success|successful|performed|medicated|attended|(?<=assisted )with (meds|medication)"
    r"|had (all )?(her|his) (meds|medication|tablets|pills)"
    r"|erledigt|gegeben|\w*genommen|verabreicht|pris|prise|donne|fait|tomad[oa]|administrad[oa]|hecho|gedaan"
    r"|ingenomen|gegeven)"
    r"(?! (to (?!(the )?(resident|client|her$|him$))|out|off|up|from the|for later|asleep|unwell|ill"
    r"|(the )?(tablets? |meds |medication |pills? )?(away|back|home)))"
)
# These mean done only as a whole clause: "confirmed", but not "confirmed absent".
_DONE_IF_ALONE = any_of(
    rf"^{_LEAD_IN}(on time|late|early|confirmed|assisted|supervised|observed|witnessed|independent(ly)?"
    r"|recorded|logged|ok|yes|normal|good|fine)( (by|at) \w+| dose)?( \d+| mins?| minutes| [ap]m)*$"
)
_PART = r"half|some|part|partly|partial|partially|most|little|quarter"
_EATEN = any_of(
    rf"^(all|full|{_PART}|a little|well|poor|fair|small|large|[1-9]\d{{1,2}}|[1-3] [2-4]$)",
    r"^(enjoyed|(cleared|clean) (\w+ )?plate|plate cleared|good (appetite|intake))",
    rf"^(had|managed) (a |some |her |his )?({_PART}|all|soup|toast|sandwich|cereal|porridge|eggs?|meal"
    r"|breakfast|lunch|dinner|supper)",
)
_IN_DOUBT = any_of(
    r"maybe|perhaps|possibly|probably|unsure|unknown|uncertain|unconfirmed|thinks?|says|said|claims",
    r"pending|due|scheduled|planned|to be|will|awaiting|wrong|error|twice|double|should|waiting|yesterday",
)
_ONLY_PART = any_of(_PART, r"only|except|\d+ (out )?of \d+")
_REASSURING = any_of(
    r"(no|without)( any)? (problems?|concerns?|issues?|difficult\w+|side effects?|complaints?|changes?|help"
    r"|assistance|prompt\w*|fuss|trouble|incidents?|pain|falls?|sugar|milk|salt|appetite problems?)"
    r"( (or|and) \w+)?",
    r"no \d+|(not|none) (missed|refused)|(did )?not (like|enjoy)|not happy"
    r"|(not )?(with|without) (food|water)",
    r"(nothing|none) (left|to report)|(no|refused|declined|skipped) (a |any )?(pudding|dessert|second\w*)",
)
_NOT_DONE = any_of(
    r"not|no|never|none|nil|nothing|unable|didnt|wont|wouldnt|couldnt|cant|fail(ed|ure)?|incomplete",
    r"false|nbm|(taken|given|administered|eaten|ate|done|completed) (n|0)$|^0 (taken|given|eaten)",
    r"un(taken|eaten|touched|opened|available)|refus\w+|declin\w+|reject\w+|miss(ed|ing)?|skip(ped)?|omit\w*",
    r"omission|forg[eo]t\w*|withh[eo]ld|held|on hold|cancell?ed|stopped|discontinued|suspended|overdue",
    r"out of (stock|meds|medic\w+|tablets|pills)|(ran|run|running) out|empty|expired|lost",
    r"spat|spit|vomit\w*|threw|thrown|dropped|spil(t|led)|discarded|destroyed|wasted|binned|hidden|hid",
    r"(client|resident) (was )?(out|away|absent)",
    r"(then|was|been) sick|(all|everything) left|left (it )?(all|everything)|plate returned",
    r"(left|still|found) (\w+ )?(out|in|on)",
    r"nicht|keine?|vergessen|verweigert|abgelehnt|oubli\w*|olvid\w*|rechaz\w*|vergeten|geweigerd|niet|pas",
)
_ELSEWHERE = any_of(
    r"^(resident |client |was )*(asleep|sleeping|absent|away|out|(in )?hospital\w*|(on |social )+leave)$"
)
_AFTER_ALL = any_of(
    r"(then|but|later|eventually|finally) (\w+ ){0,2}(?<!not )(?<!never )(given|taken|took|eaten|ate)",
    r"(given|taken|took|eaten|ate) (\w+ ){0,2}(after|later|eventually|in the end)",
    r"(took|taken|gave) (\w+ )?(missed|forgotten)",
)
_OPPOSITE = any_of(r"refus\w+|declined|missed|skipped|omitted|omission|withheld|cancell?ed|not \w+|failed")


def outcome_of(cell: str, settled: Outcomes, family: Family | None = None) -> Outcome:
    """What a cell of an outcome column says of an activity of that family. An empty one is unknown."""
    if label_key(cell) in map(label_key, settled.not_done):
        return "not_done"
    if label_key(cell) in map(label_key, settled.done):
        return "done"
    words = respelt(words_of(cell))
    if _NO.search(words) or _ELSEWHERE.search(words) or denies(cell) or set(cell) & set(_CROSSES):
        return "not_done"
    # Half a meal is a meal, but half a dose is for someone to look at.
    if "?" in cell or _IN_DOUBT.search(words) or (family != "meals" and _ONLY_PART.search(words)):
        return "unknown"
    is_done = (
        set(cell) & set(_TICKS)
        or _YES.search(words)
        or _ALL_WELL.search(words)
        or _AFTER_ALL.search(words)
        or any(_DONE.search(each) or _DONE_IF_ALONE.search(each) for each in map(respelt, clauses_of(cell)))
        or (family == "meals" and _EATEN.search(words))
    )
    return "done" if is_done else "unknown"


def denies(text: str) -> bool:
    """Whether the words say that it did not happen. "Refused at first, then taken" does not."""
    words = _REASSURING.sub("", respelt(words_of(text)))
    denials = list(_NOT_DONE.finditer(words))
    made_good = [match for match in _AFTER_ALL.finditer(words) if "not " + match[0] not in words]
    return bool(denials) and not any(
        match.end() > denials[-1].start() or "after" in match[0] for match in made_good
    )


def asks_the_opposite(column: str) -> bool:
    """Whether a yes under this heading means not done, as under "Refused?"."""
    return bool(_OPPOSITE.search(words_of(column)))
