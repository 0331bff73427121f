"""Which room a name speaks of, however it is cased and joined, in English and some other languages."""

from functools import cache

from shvis_report.model.vocabulary.words import any_of, words_of

BEDROOM, BATHROOM, KITCHEN, LIVING_ROOM, HALL = "Bedroom", "Bathroom", "Kitchen", "Living room", "Hall"
OUTDOORS, LANDING = "Outdoors", "Landing"
PASSAGES = (HALL, LANDING)
PASSED_THROUGH = (BATHROOM, KITCHEN, *PASSAGES)  # nobody sits for long in these

# Tried in order, so "bedroom toilet" is a bathroom and "guest bedroom" is not where the resident sleeps.
_ROOMS = {
    BATHROOM: r"bath ?rooms?|bath|toilet\w*|wc|loo|lavatory|restroom|washroom|cloakroom|en ?suite|shower\w*"
    r"|wet ?room|bad|bade\w+|badkamer|badrum|klo|dusche|douche|salle (de bains?|d eau)|sdb|bano|aseo"
    r"|banho|banheiro|bagno|lazienka|toal[ea]t+a?|koupelna|kylpyhuone",
    "Spare room": r"(guest|spare) ?(bed)?(room)?|gaste\w*|gaeste\w*|logeerkamer|chambre d amis",
    KITCHEN: r"kitchen\w*|kue?che|keuken|cuisine|cocina|cozinha|cucina|kuchnia|kuchyne?|kok|koket|kjokken"
    r"|kokken|keittio",
    BEDROOM: r"bed ?rooms?|bedrm|schlafzimmer|schlafraum|slaapkamer|chambre|dormitorio|habitacion|recamara"
    r"|quarto|camera da letto|sypialnia|sovrum|soverom|sovevaerelse|loznice|makuuhuone",
    "Dining room": r"dining\w*|esszimmer|eetkamer|salle a manger|comedor|sala (de jantar|da pranzo)|jadalnia",
    LIVING_ROOM: r"living\w*|lounge\w*|(sitting|front|family|tv) ?room|den|wohnzimmer|stube|woonkamer"
    r"|huiskamer|salon|sejour|sala|soggiorno|salotto|vardagsrum|stue|olohuone",
    HALL: r"hall|hall ?way|corridor|passage|entrance|entry\w*|foyer|lobby|flur|diele|eingang|gang|hal"
    r"|couloir|entree|pasillo|entrada|recibidor|corredor|corridoio|ingresso|korytarz|przedpokoj",
    LANDING: r"landing|stairs?|stair(way|case)|treppe\w*|overloop|escalier|escalera",
    "Study": r"office|study|work ?area|bue?ro|arbeitszimmer|kantoor|bureau|despacho|escritorio",
    "Utility room": r"utility|laundry|waschkue?che|buanderie|lavanderia",
    "Conservatory": r"conservatory|sun ?room|wintergarten",
    "Cellar": r"cellar|basement|keller|kelder|sotano",
    "Garage": r"garage|garaje|garagem",
    OUTDOORS: r"outdoors?|outside(?! door)|exterior|garden|(back|front)? ?yard|drive ?way|porch|patio"
    r"|balcon\w*|terrace|door ?bell|garten|aussen|draussen|balkon|terrasse|tuin|buiten|jardi[nm]|giardino",
}


def says(words: str, choices: str) -> bool:
    return bool(any_of(choices).search(words))


@cache
def room_in(name: str) -> str:
    """The room that a name mentions, or ""."""
    words = words_of(name)
    return next((room for room, choices in _ROOMS.items() if says(words, choices)), "")


def room_called(stated: str) -> str:
    """The name for readers of a room that a log or a person states: ours if we know it, or else theirs."""
    return room_in(stated) or " ".join(stated.replace("_", " ").split())
