"""What a set of sensors can show, and which one more would add most."""

from collections.abc import Iterable

from shvis_report.model.vocabulary import rooms
from shvis_report.model.vocabulary.sensors import MOVED_BY_A_PERSON, NEEDED, WATCH_A_ROOM, Kind
from shvis_report.model.wording import listed


def what_they_tell(sensors: Iterable[tuple[str, str]]) -> list[str]:
    """Sentences on what sensors of these kinds and rooms can show, and which one more would add most."""
    fitted = list(sensors)
    kinds = {kind for kind, _ in fitted}
    if not kinds & MOVED_BY_A_PERSON:
        return [f"None of these sensors shows a person moving. {NEEDED}"]
    watched = {room for kind, room in fitted if kind in WATCH_A_ROOM}
    used = {room for kind, room in fitted if kind in MOVED_BY_A_PERSON}
    elsewhere = bool(used - {rooms.BEDROOM, ""})
    in_bedroom = rooms.BEDROOM in watched
    has_door = Kind.OUTSIDE_DOOR in kinds
    in_living_room = "a motion sensor in the living room"
    # In order of what each adds.
    abilities = (
        (
            "time out",
            has_door and bool(watched),
            "a contact on the outside door" if watched else in_living_room,
        ),
        (
            "time in bed",
            Kind.BED in kinds or (in_bedroom and elsewhere),
            in_living_room if in_bedroom else "a motion sensor in the bedroom",
        ),
        ("bathroom visits", rooms.BATHROOM in used, "a motion sensor in the bathroom"),
        ("use of the kitchen", rooms.KITCHEN in used, "a motion sensor in the kitchen"),
        ("a cold or hot home", Kind.TEMPERATURE in kinds, "a thermometer in the living room"),
    )
    shown = ["how much the person moves", "a long time without movement"]
    shown += [what for what, can, _ in abilities if can]
    missing = [(what, remedy) for what, can, remedy in abilities if not can]
    sentences = [f"These sensors can show {listed(shown)}."]
    if missing:
        sentences.append(f"Not measured: {listed([what for what, _ in missing])}.")
        sentences.append(f"The sensor that would add most is {missing[0][1]}.")
    return sentences
