"""The words that can tell of an emergency, and their other senses. Patterns are over `words_of` a clause."""

from shvis_report.model.vocabulary.words import any_of

FALL = r"(falls?|fallen|fell|falling)"
_GROUND = r"(floor|ground|carpet|tiles|lino|pavement)"
WHOSE = r"((the|a|an|her|his|their|my|some) )?"
_CALLS_HELP = r"(pendant|life ?line|care ?line|telecare|cord|button|alarms?|(call|help) bell)"
DEVICE = rf"({_CALLS_HELP}|detectors?|detection|sensors?)"
RAISED = r"(press|pull|push|activat|rais|trigger)\w*"
_NUMBER = r"(999|911|112|000|9 1 1)"
_BONE = r"(hip|wrist|leg|arm|ankle|femur|pelvis|ribs?|shoulder|collar ?bone|nose)"
_RESIDENT = r"((she|he|client|resident|patient|mum|mom|dad|has|had|is|was|sadly) )*"
THING = (
    r"(key|glasses|spectacle|remote|phone|purse|wallet|post|mail|letter|\w*paper|clothe|clothing|laundry|bin"
    r"|towel|rubbish|food|crumb|water|urine|faece|puddle|tea|coffee|milk|cup|mug|plate|glass|vase|book|tray"
    r"|picture|photo|clock|lamp|shelf|curtain|rail|tile|ceiling|tree|branch|fence|shed|plant|pot|apple|leave"
    r"|snow|rain|night|darkness|tablet|pill|med|medic\w+|dose|cat|dog|aid|denture|teeth|tooth|filling|hair"
    r"|stick|frame|rug|mat|box|boxe|bag|slipper|shoe|sock|ring|pad|dressing|plaster|bandage|blanket|duvet"
    r"|bedding|cushion|pillow|cable|wire|clutter|mess|item|toy|fuse|electric|power|breaker|switch|boiler"
    r"|sensor|pendant|device|hub|app|screen|tv|computer|battery|cake|pressure|bp|sugar|level|weight|rate"
    r"|washing|spoon|fork|knife|bowl|bottle|shopping|trouser|kettle|temperature|price|birthday|christmas"
    r"|appointment|holiday)s?"
)

# The name of an emergency, or of an alarm. A name can also be a mere topic, as in "seizure diary".
NAMED = any_of(
    r"falls?|fal|fof|man down|person down|collapse|blackout|syncope|seizures?|convulsions?|choking|overdose",
    r"(epileptic|had a|having a) fit(?! of)|heart attack|(cardiac|respiratory) arrest|cpr|anaphyla\w+"
    r"|suicide",
    r"(suspected|possible|probable|query|signs of|mini|had|having) (an? )?(stroke|tia|cva|sepsis|hypo)",
    r"^(stroke|cva|hypo|fire|panic)$|stroke (symptoms|suspected)|fast positive|hypoglyc\w+|asthma attack",
    r"chest (pains?|tightness)|(pains?|tightness) (in|across) (\w+ )?chest|slurred speech|fac\w+ droop\w*",
    r"(difficulty|trouble) (in )?breathing|breathing difficult\w+|respiratory distress|loss of consciousness",
    r"(severe|acute|serious|sudden) (allergic|short\w* of breath|breathless\w*|burns?|injury)|haemorrhage",
    r"head (injury|wound)|(heavy|severe|uncontrolled) bleed\w*|(suspected|possible) fracture|missing person",
    r"paramedics?|ambulance|emergency|sos|ems|emts?|a and e|(to|in|at) (the )?(er|casualty)|blue light\w*",
    rf"(call\w*|rang|rung|dial\w*|phoned) (the )?({_NUMBER}|police)|^{_NUMBER}$",
    rf"({_NUMBER}|police) (was |were )?(call\w*|rung|dial\w*|phoned|attended)",
    rf"{_CALLS_HELP} (was )?{RAISED}|{RAISED} (\w+ ){{0,2}}{_CALLS_HELP}",
    rf"(pendant|lifeline|careline|cord|personal|medical|help|duress) (alarm|alert)|panic ({DEVICE}|alert"
    r"|attack|event|pressed)|(pendant|lifeline|careline|help) call|help (button|request(ed)?$)",
    r"(smoke|fire|gas|co|monoxide|heat) (alarm|alert|detected|detector|leak)|smell\w* (of )?gas",
    r"(house|kitchen|pan|electrical) fire|fire (in the|in \w+$|broke out|brigade|service|engine|department)",
    r"tonic clonic|coma|back blows|abdominal thrusts|heimlich|code blue|red alert|impact detected",
    r"(rapid|emergency) response|(admitted|taken|sent) (via|to) (the )?ed",
    r"sturz|notfall|notruf|notarzt|chutes?|caida|caduta|queda|upadek|ambulan[cz]\w+",
)
# What happened to someone.
TOLD = any_of(
    r"fainted|blacked out|passed out|slumped|keeled over"
    r"|(had|took) a (slip|trip and|tumble|funny turn|turn$)",
    r"lost (\w+ )?(balance|footing|consciousness)|(legs?|knees?) (gave (way|out)|buckled)|^(faint|tumble)$",
    r"(took|had) a spill|went over (backwards|on)|landed (\w+ )?on h(er|is)|stumbled (and|over|on)",
    r"(lying|laying|lay) (beside|next to|by|between|behind) the (bed|toilet|chair|sofa|bath|door)"
    r"|(lifted|hoisted) (\w+ ){1,4}(mangar|raizer)",
    r"post falls?|^(slip|trip) (in|on) (the )?(bath\w*|shower|kitchen|stairs|ice)|bleeding from (\w+ )?head",
    r"(deep|large|bad) (cut|gash|laceration)|burn(ed|t) (h(er|is) )?(hand|arm|leg|\w+self)|heart stopped",
    r"(hard|difficult) to (wake|rouse)|breathing (\w+ ){0,2}labou?red|labou?red breathing|mouth droop\w*",
    r"(rushed|straight|urgently) (in)?to hospital|(home|found|returned) by (the )?police",
    r"(came|rolled|tipped|thrown) (off|out of) (\w+ ){0,2}(bed|\w*chair|toilet|commode|scooter)"
    r"|fell on (top of )?h(er|im)",
    r"(found|discovered) (\w+ ){0,2}(lying|laying|down|outside(?! \w+ing)|wandering|dead)"
    r"|(knocked|run) (over|down) by",
    r"(unable to|(can|ca|could) ?not|cant|couldnt) get (\w+self |back )?(up(?! the)|off the"
    r"|out of (the )?bath)",
    r"(stuck|trapped|wedged) ((in|on) (the )?(bath|shower|toilet|stairs)|between|under|behind)",
    r"unconscious|unrousable|(not|non|barely) (breathing|conscious|rousable)|stopped breathing|no pulse",
    r"(not|unable to|cant|couldnt) (be )?(wake|woken|roused?|breathe)"
    r"|(struggling|fighting) (to|for) breathe?",
    r"gasping(?! for a )|choked(?! up)|(lips|face) (\w+ )?blue|(turn\w+|went|going) blue|convuls(ed|ing)"
    r"|overdosed",
    r"(was|is|started|found) fitting(?! (a|the|new|her|his))|^fitting( for|$)|speech (\w+ )?slurred",
    r"(took|taken|swallowed) too many (\w+ )?(tablets|pills|meds|painkillers)|scalded|electric shock",
    r"(hit|banged|bumped|cut|knocked|struck) (\w+ )?head|bleeding (heavily|badly|profusely)|rushed in$",
    r"(vomit|cough)\w* (up )?blood|(not|unable to) stop (the )?bleeding|bleed\w* (\w+ ){1,2}not stop",
    r"on fire|caught fire|(full of|filled with) smoke|left (the )?gas on|gas (was )?left on",
    rf"(broken|fractured|broke|dislocated) (\w+ )?{_BONE}|^{_RESIDENT}(passed away|died|deceased)$",
    r"(call\w*|shout\w*|scream\w*|cr(y|ied|ying)) (out )?for help(?! (with|to))",
    r"gesturzt|hingefallen|bewusstlos|tombee?|inconscient\w*|cayo|caido|cadut[oa]|gevallen",
)
# What can happen to a thing as well.
MISHAP = any_of(
    r"fell|fallen|falling|slipped|tripped|tumbled|toppled|collapsed|slid (off|from|out of|to|down)",
    rf"(on|onto|off|from|to) {WHOSE}(\w+ ){{0,2}}{_GROUND}|(bottom|foot) of (the )?(stairs|steps)",
    r"unresponsive|(not|non) (responding|responsive)|(gone|went|reported) missing",
)

_UPKEEP = r"(test|check|charg|batter|install|fitt|replac|servic|chang|clean|wear|wor[en]|demonstrat)\w*"
KIND = rf"((falls?|emergency|panic|sos|help|smoke|fire|gas|co|carbon|monoxide|heat|personal|{DEVICE}) )"
OTHER_SENSES = any_of(
    rf"{FALL} (back |fast |straight |sound )?(asleep|to sleep|out (with|over)|for|in love|silent|quiet|due"
    r"|behind (with|on)|through$|apart|short|into (a )?(\w+ )?(sleep|doze|routine)"
    r"|on a \w+day|(?<=falls )on \w+day)|jeden fall",
    r"(niagara|victoria|this|early|late|old) falls?|fell (walk|runn)\w+",
    r"fall (clean\w*|festival|fair|leaves|foliage|harvest|decorat\w+|season|back|colou?rs|weather|planting)",
    r"slipped (out$|out (to|for)|(\w+ )?(shoes|slippers|coat|mind)$|into (bed|a nap|sleep)|disc"
    r"|(on|off) (her|his) (shoes|slippers|coat|cardigan))",
    rf"(tripped|collapsed) {WHOSE}({THING}|\w*chair|table|walker)|passed out (the|(?!in|on|at)\w+s)",
    r"(spil\w+|dropp\w+|mop\w*|swe(ep|pt)\w*|vacuum\w*|hoover\w*|yoga|exercis\w+|stretch\w*|play\w*|picnic"
    rf"|mattress|put|placed|threw|tidied|cleared) ((?!and|her\b(?= on| to)|him|found|fell|was)\w+ ){{0,5}}"
    rf"{_GROUND}",
    r"(ground|first|second|third|top|upper|lower|same|pelvic|dance|\d+ \w\w) floor|feet (\w+ )?on the floor",
    r"(light|blind|curtain|dressing gown) cord|button on the (?!pendant|alarm|wall|unit)\w+|face fell",
    r"slipped (a|an|some) \w+|(is|was|as) a (retired )?paramedic|(book|film|show) called( \w+){1,4}",
    r"(medic\w+|meds|pills?|dispenser|wake up|clock|oven|timer) alarm|(electric|gas|log|coal|open) fire",
    r"blackout (blinds?|curtains?)",
    r"found (\w+ )?(lying|laying|sitting) ((in|on) (\w+ ){0,3}(bed|sofa|couch)|down)",
    r"(get up|wake( up)?) (until|till|before|early|in the night|during|overnight)|did not wake(?! when| to)",
    r"(put|turned|switched) on (the )?fire|(lit|light\w*|laid) (the |a )?fire",
    rf"{KIND}{{0,3}}{DEVICE} ((is|was|has|been|weekly|monthly|low|now|routine) ){{0,3}}"
    rf"({_UPKEEP}|in place|in date|(with)?in reach|on$|ok"
    r"|(off|on)line|working|enabled|disabled|fault\w*|heartbeat|drill)",
    rf"{_UPKEEP} ((the|a|her|his|new|of|in|on|for|batter\w+) ){{0,4}}{KIND}{{0,3}}{DEVICE}",
    # A programme or a conversation, up to where the sentence moves on.
    r"(watch(ed|ing)(?! h(er|im))|(read|reading|talk\w*|chat\w*|spoke|reminisc\w+) about|discuss\w+"
    r"|leaflet (on|about)"
    r"|documentary|film|programme)( (?!(and(?! e\b)|when|while|after|had|found|became|fell|fallen)\b"
    r"|(slipp|collaps|chok|faint)ed)\w+){1,10}",
)
