"""Model-labelled wordings, as carers and their programs write them."""

import pytest

from shvis_report.model.settings import Outcomes
from shvis_report.model.vocabulary.activities import meaning_of
from shvis_report.model.vocabulary.outcomes import asks_the_opposite, outcome_of
from shvis_report.model.wording import label_key


def phrases(text):
    return [phrase.strip() for phrase in text.replace("\n", "|").split("|") if phrase.strip()]


EMERGENCIES = phrases("""
    FallDetected|FALLDETECTED|fall-detected|SOSButton|Found on bathroom floor|Found lying in the hallway
    Slipped in the shower|Tripped over the rug|Tripped over the cat|Had a tumble|Fell out of bed|Unresponsive
    Fall, not hurt|Fall - no injury|No injury after fall|Fell asleep in chair, later found on the floor
    Called 999|Taken to A&E|Pendant pressed|Pulled the red cord|Chest pain|Suspected stroke|Couldn't get up
    Not breathing|Smoke alarm|On the kitchen floor when I arrived|Slid off the commode|Choking at lunch
    Fell while testing the pendant|No answer, found on floor|Watching TV, fell off the sofa|Paramedics
    Dropped her cup and fell|Hit her head|Gestürzt|Helped up from the floor|Slipped on the mat
    FOF|Colapsed in bathroom|Siezure|Ambulence called|Lost consciousness|No pulse|Could not be woken
    HELP_REQUESTED|Fire in kitchen|Strong smell of gas|Took too many tablets|Had a fall last night
    Had a fall, pendant checked|Post fall assessment|Apple Watch fall detected|Wardrobe fell on her
    Watched TV and had a seizure|Tripped over the cat onto the floor|Checked if ok after fall
    Lying beside the bed|Not hurt in the fall|Landed on her hip|Sliped in kitchen|Hard to wake
""")
HARMLESS = phrases("""
    Fell asleep|Falls clinic|Fall risk assessment|No falls|No falls or slips overnight|Falls: none
    Mopped the kitchen floor|Floor exercises|Yoga on the floor|Found keys on the floor|Tablet found on floor
    Spilt tea on the floor|Moved to the ground floor|Fuse tripped|Day trip|Stroke club|Stroked the cat
    Fire alarm test|Lit the fire|Alarm clock|Emergency contact updated|Pendant test|Fall detector worn
    Pendant pressed by mistake|Fell out with her sister|Picture fell off the wall|Tumble dryer|Nightfall
    Slipped out to the shops|Watched a film about Niagara Falls|Did not fall|Ambulance not needed|Waterfall
    Falling asleep|Nearly fell|Rainfall|Cat on the floor|Talked about her fall|Did not get up until ten
    Worried about falling|Blood pressure fell|Choking risk|Seizure diary|No difficulty breathing|CPR training
    Reminded to wear her pendant alarm|Sensor not responding|Call 999 if she gets worse|Panic buying
    fall_detection_enabled|Fall alarm, weekly test|Had a fall last year|Her sister had a fall|Chest pain: no
    Pulled the light cord|Rushed to finish lunch|In an emergency ring her son|Scared she will fall
    Motion sensor triggered|Medication alarm triggered|Had a falls risk assessment|Missing|Spoke to Ed
""")


@pytest.mark.parametrize("label", EMERGENCIES)
def test_an_emergency_is_known_as_typed_and_as_a_key(label):
    assert meaning_of(label).family == "emergency"
    assert meaning_of(label_key(label)).family == "emergency" or label == "SOSButton"


@pytest.mark.parametrize("label", HARMLESS)
def test_the_same_words_used_harmlessly_are_no_emergency(label):
    assert meaning_of(label).family != "emergency"
    assert meaning_of(label_key(label)).family != "emergency"


@pytest.mark.parametrize(
    ("label", "family"),
    [
        ("TakeMedicine", "medication"),
        ("takemedicine", "medication"),
        ("Levodopa 100mg", "medication"),
        ("Donepezil", "medication"),
        ("Medicaiton", "medication"),
        ("Mediation", None),
        ("Medication due", None),
        ("Lunch, no pudding", "meals"),
        ("Meds given, no concerns", "medication"),
        ("Meds refused at first, then taken", "medication"),
        ("Médicaments", "medication"),
        ("WatchTV", "rest"),
        ("BedToToilet", "toilet"),
        ("LEAVEHOME", "leave"),
        ("Strip wash", "washing"),
        ("Leftovers", None),
        ("Holiday", "out"),
        ("Notebook", None),
        ("Medication reminder", None),
    ],
)
def test_a_label_is_read_however_it_is_cased_and_joined(label, family):
    assert (meaning_of(label).family, meaning_of(label).outcome) == (family, "")


@pytest.mark.parametrize(
    ("label", "undone", "outcome"),
    [
        ("Meds out of stock", "medication", "out of stock"),
        ("Medication - spat out", "medication", "spat out"),
        ("medication_not_available", "medication", "not available"),
        ("Evening meds (refused)", "medication", "refused"),
        ("Wouldn't take her tablets", "medication", "wouldn't take her tablets"),
        ("Pills still in box", "medication", "still in box"),
        ("MedicationRefused", "medication", "refused"),
        ("Lunch untouched", "meals", "untouched"),
        ("No breakfast", "meals", "no breakfast"),
        ("Declined shower", "washing", "declined shower"),
    ],
)
def test_a_label_that_says_it_did_not_happen_keeps_its_own_words(label, undone, outcome):
    meaning = meaning_of(label)
    assert (meaning.family, meaning.undone, meaning.outcome) == (None, undone, outcome)


OUTCOMES = {
    "done": """Given|taken|Y|1|TRUE|✓|Administered|Self-administered|Taken late|Given with food|Completed
        Given, no concerns|Refused at first, then taken|Prompted and taken|Taken at 08:05
        Given to resident|No concerns|Adminstered|Gvien|Inhaled""",
    "not_done": """Resident refused|Not available|out of stock|0|N|Not logged|Didn't take|Spat out|✗|Asleep
        Given but vomited|Taken, then spat out|In hospital|Not taken after prompting
        Left out for later|Omitted|Taken = false|Given: N|Refsued|NBM|Given then sick""",
    "unknown": """|R|JS|x|Taken?|Half taken|Says she has taken it|Pending|Taken to hospital|Given to daughter
        Offered|Prompted|2|Given twice|See notes|Given up|Taken ill
        Confirmed absent|Late - still waiting""",
}


@pytest.mark.parametrize(
    ("cell", "outcome"), [(cell, outcome) for outcome, text in OUTCOMES.items() for cell in phrases(text)]
)
def test_only_what_is_known_to_mean_done_is_done(cell, outcome):
    assert outcome_of(cell, Outcomes(), "medication") == outcome


def test_one_denial_covers_a_list():
    assert meaning_of("No falls, seizures or choking").family is None
    assert meaning_of("No answer, found on floor").family == "emergency"


def test_a_fall_is_found_at_the_end_of_a_long_note():
    assert meaning_of("no falls or slips " * 1000 + "but had a fall").family == "emergency"


def test_half_a_meal_is_a_meal():
    assert outcome_of("Ate half", Outcomes(), "meals") == "done"
    assert outcome_of("Ate nothing", Outcomes(), "meals") == "not_done"
    assert outcome_of("All left", Outcomes(), "meals") == "not_done"


def test_the_config_settles_an_outcome():
    settled = Outcomes(done=["JS"], not_done=["late"])
    assert [outcome_of(cell, settled) for cell in ("js", "Late")] == ["done", "not_done"]


def test_a_heading_can_ask_the_opposite():
    headings = ("Refused?", "not_given", "DoseMissed", "Given", "Status")
    assert list(map(asks_the_opposite, headings)) == [True, True, True, False, False]


@pytest.mark.parametrize(
    ("label", "family"),
    {
        "sleeping": "sleep", "sleep_out_of_bed": "nap", "bed_to_toilet": "toilet", "make_bed": None,
        "wash_dinner_dishes": None, "meal_preparation": "meals", "take_medicine": "medication",
        "meditate": "rest", "spare_time/tv": "rest", "leaving": "leave", "enter_home": "enter",
        "fall": "emergency", "fall_asleep": "sleep", "fall_alarm_test": None, "no_fall": None,
        "missed_meds": None, "feed_cat": None, "frühstück": "meals", "work_on_tablet": None,
        "medical_appointment": None, "clean_bathroom": None, "g1.paramedics": "emergency",
        "medication_refused": None, "meds_missed": None, "lunch_refused": None, "meds_not_taken": None,
        "medikamente_vergessen": None, "medication_reminder": None, "pill_box_refilled": None,
        "collect_medication": None, "carer.no_meds": None, "meds_taken_after_reminder": "medication",
        "took_missed_dose": "medication", "meds_by_carer": "medication", "lunch_with_visitor": "meals",
        "farmaci": "medication", "warfarin": "medication", "ramipril": "medication", "april": None,
        "fell_asleep_in_chair": "nap", "falls_clinic": None, "fall_prevention_exercises": None,
        "emergency_pendant_check": None, "fell_while_cleaning": "emergency", "found_on_floor": "emergency",
        "fall,_not_hurt": "emergency", "no_answer,_ambulance_called": "emergency",
        "put_away_groceries": None, "online_shopping": None, "shopping": "out", "in_hospital": "out",
        "awake_in_bed": "rest", "tv_in_bed": "rest", "go_to_bed": "sleep", "clean_teeth": "washing",
    }.items(),
)  # fmt: skip
def test_the_vocabulary_reads_common_labels(label, family):
    assert meaning_of(label).family == family
