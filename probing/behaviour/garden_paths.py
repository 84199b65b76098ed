"""Whether a probe's tree goes down a garden path, and whether it comes back.

Every item of the SAP benchmark runs: subject, first verb, "the", noun, and then the verb that
decides between the two readings. Its plain twin adds "that", a comma or "who was". So the place
of the deciding verb, which the file gives, locates all the words that a rule needs.
"""

from collections.abc import Callable, Sequence
from enum import Enum
from typing import NamedTuple

from probing.behaviour.stimuli_table import Stimuli
from probing.structural.gold import ROOT_LABEL
from probing.structural.structures import Parse

POSITION_COLUMN = "disambPosition_0idx"  # It has the place of the deciding verb in SAP's file.
AMBIGUOUS, PLAIN = "ambiguous", "plain"
# These measures are stored. The first two are shares of all items.
WRONG_READING, RIGHT_READING = "wrong_reading", "right_reading"
DROPPED = "dropped"  # Of the trees that were misled, those that end without the wrong reading.
RECOVERED = "recovered"  # Of the trees that were misled, those that end with the right reading.
EFFECT = "garden_path_effect"  # Bits at the deciding verb, ambiguous minus plain.
_ADDED_AFTER_FIRST_VERB = ("that", ",")
_ADDED_AFTER_SUBJECT = ("who", "was")


class Roles(NamedTuple):
    """The places of the words that the two readings disagree about."""

    subject: int
    first_verb: int
    noun: int
    deciding_verb: int


def _relation(parse: Parse, word: int) -> str:
    return str(parse.labels[word]).partition(":")[0]


def _noun_is_object(parse: Parse, roles: Roles) -> bool:
    return _relation(parse, roles.noun) in ("obj", "iobj")


def _noun_is_subject(parse: Parse, roles: Roles) -> bool:
    hangs_on_verb = bool(parse.heads[roles.noun] == roles.deciding_verb)
    return hangs_on_verb and _relation(parse, roles.noun) == "nsubj"


def _first_verb_is_main(parse: Parse, roles: Roles) -> bool:
    return _relation(parse, roles.first_verb) == ROOT_LABEL


def _first_verb_describes_subject(parse: Parse, roles: Roles) -> bool:
    hangs_on_subject = bool(parse.heads[roles.first_verb] == roles.subject)
    return hangs_on_subject and _relation(parse, roles.deciding_verb) == ROOT_LABEL


class Reading(NamedTuple):
    """One reading of a garden path: what it says, and the test that a tree holds it."""

    description: str
    is_in: Callable[[Parse, Roles], bool]


class Construction(NamedTuple):
    name: str  # as the literature writes it
    title: str
    example: str  # written for Parsescope, since SAP's sentences are not shipped
    wrong: Reading
    right: Reading


_AS_OBJECT = Reading("the noun after the first verb is an object", _noun_is_object)
_AS_SUBJECT = Reading("that noun is the subject of the deciding verb", _noun_is_subject)
NP_S = Construction(
    "NP/S", "Missing “that”", "The girl heard (that) the story was false.", _AS_OBJECT, _AS_SUBJECT
)
NP_Z = Construction(
    "NP/Z", "Missing comma", "While the man painted(,) the fence fell.", _AS_OBJECT, _AS_SUBJECT
)
MV_RR = Construction(
    "MV/RR",
    "Missing “who was”",
    "The guest (who was) served the soup complained.",
    Reading("the first verb is the main one", _first_verb_is_main),
    Reading(
        "the first verb describes the subject, and the deciding verb is the main one",
        _first_verb_describes_subject,
    ),
)
CONSTRUCTIONS = (NP_S, NP_Z, MV_RR)


class Moment(Enum):
    """How much of the sentence has been read. The values are stored."""

    BEFORE = "before"
    AT = "at"
    END = "end"


class Item(NamedTuple):
    construction: Construction
    condition: str  # AMBIGUOUS or PLAIN
    words: tuple[str, ...]
    roles: Roles

    def words_read(self, moment: Moment) -> int:
        counts = {
            Moment.BEFORE: self.roles.deciding_verb,
            Moment.AT: self.roles.deciding_verb + 1,
            Moment.END: len(self.words),
        }
        return counts[moment]


def roles_in(words: tuple[str, ...], deciding_verb: int) -> Roles:
    """Count back from the deciding verb, over the words that a plain twin adds.

    >>> roles_in(tuple("While the man painted , the fence fell".split()), 7)
    Roles(subject=2, first_verb=3, noun=6, deciding_verb=7)
    """
    first_verb = deciding_verb - 3
    if words[first_verb] in _ADDED_AFTER_FIRST_VERB:
        first_verb -= 1
    subject = first_verb - 1
    while words[subject] in _ADDED_AFTER_SUBJECT:
        subject -= 1
    return Roles(subject, first_verb, deciding_verb - 1, deciding_verb)


def sap_condition(construction: Construction, condition: str) -> str:
    """Return SAP's name for a condition.

    >>> sap_condition(MV_RR, PLAIN)
    'MVRR_UAMB'
    """
    suffix = "AMB" if condition == AMBIGUOUS else "UAMB"
    return f"{construction.name.replace('/', '')}_{suffix}"


def read_items(stimuli: Stimuli) -> list[Item]:
    """Return the items of a table with SAP's conditions, whose region is the deciding verb."""
    kinds = {
        sap_condition(construction, condition): (construction, condition)
        for construction in CONSTRUCTIONS
        for condition in (AMBIGUOUS, PLAIN)
    }
    items = []
    for row in stimuli.rows:
        [deciding_verb] = row.typed.words_within(row.regions[0])
        roles = roles_in(row.typed.words, deciding_verb)
        items.append(Item(*kinds[row.condition], row.typed.words, roles))
    return items


class Tally(NamedTuple):
    """In how many of some items a measure held."""

    measure: str
    moment: Moment
    found: int
    items: int


def tally_readings(items: Sequence[Item], parses: Sequence[Sequence[Parse]]) -> list[Tally]:
    """Count the readings in the items' trees. Each item has a tree after each of its words.

    Recovery is counted among the items whose tree held the wrong reading before the deciding verb.
    """
    wrong: dict[Moment, list[bool]] = {moment: [] for moment in Moment}
    # The right reading needs the deciding verb, so no earlier tree can hold it.
    right: dict[Moment, list[bool]] = {Moment.AT: [], Moment.END: []}
    for item, trees in zip(items, parses, strict=True):
        for moment in Moment:
            tree = trees[item.words_read(moment) - 1]
            wrong[moment].append(item.construction.wrong.is_in(tree, item.roles))
            if moment in right:
                right[moment].append(item.construction.right.is_in(tree, item.roles))
    tallies = [
        Tally(measure, moment, sum(held), len(items))
        for measure, by_moment in ((WRONG_READING, wrong), (RIGHT_READING, right))
        for moment, held in by_moment.items()
    ]
    misled = [place for place, held in enumerate(wrong[Moment.BEFORE]) if held]
    if misled:
        dropped = sum(not wrong[Moment.END][place] for place in misled)
        recovered = sum(right[Moment.END][place] for place in misled)
        tallies.append(Tally(DROPPED, Moment.END, dropped, len(misled)))
        tallies.append(Tally(RECOVERED, Moment.END, recovered, len(misled)))
    return tallies
