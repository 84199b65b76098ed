"""What spelling cannot tell: the English words behind AMR's pronouns, keywords and frames."""


def _table(text: str) -> dict[str, tuple[str, ...]]:
    """Rows of `key: word word ...`, with `_` for the spaces inside a phrase."""
    rows = (row.strip().split(": ", 1) for row in text.replace(" | ", "\n").strip().splitlines())
    return {key: tuple(word.replace("_", " ") for word in words.split()) for key, words in rows}


def _words(text: str) -> list[str]:
    return text.split()


# Words that AMR usually leaves out, so that one left over is no sign of a paraphrase.
LIGHT_WORDS = frozenset(_words("""
    up down out off over away back all any some one ones own just even very more no yes well such
    other how why myself yourself himself herself itself ourselves themselves let make makes made
    making take takes took taken taking get gets got give gives gave go goes went come comes came
    against between among through during without within after before under because whether both
"""))  # fmt: skip

PRONOUNS = _table("""
    i: i me my mine myself | you: you your yours yourself yourselves thou thee thy
    he: he him his himself | she: she her hers herself | it: it its itself
    we: we us our ours ourselves 's | they: they them their theirs themselves
""")

# Derivations that change the stem.
RELATIVES = _table("""
    this: these | that: those | die: death dead | live: life alive | bear: birth | lose: loss
    think: thought | see: sight visible | fly: flight | speak: speech | choose: choice
    sing: song | hear: audible | eat: edible | enter: entry entrance | move: motion
    need: necessary | affect: effect
    give: gift | sell: sale | prove: proof | believe: belief | relieve: relief | grieve: grief
    strong: strength | long: length | wide: width | deep: depth | high: height | hot: heat
    heat: hot | weigh: weight | pride: proud | proud: pride | anger: angry | hunger: hungry
    sleep: asleep | wake: awake awaken | shame: ashamed | fear: afraid frighten fright
    good: well better best | well: good better best | bad: worse worst ill | young: youth
    wise: wisdom | poor: poverty | sit: seat | feed: food | bleed: blood | fill: full | full: fill
    person: people | sun: solar | moon: lunar | mind: mental | lie: lying liar | tie: tying
    other: another else otherwise | another: other | have: has 've 'd | pay: payment
    succeed: success | receive: receipt reception | deceive: deceit deception | act: action
    know: knowledge | pursue: pursuit | descend: descent | obey: obedience obedient | use: usage
    far: farther further | fool: folly | grey: gray | gray: grey | mathematics: math maths
    kilometer: km kilometre | meter: m metre | centimeter: cm | millimeter: mm | kilogram: kg
    gram: g | milligram: mg | microgram: μg µg ug | nanogram: ng | milliliter: ml | liter: l litre
    hour: h hr hrs | minute: min | second: s sec | day: daily d | year: annual annually
    micromolar: μm µm um | nanomolar: nm | millimolar: mm | dollar: $ | euro: € | pound: £ lb
    figure: fig fig. figs figs. | television: tv | okay: ok | et-cetera: etc etc.
""")

NEGATIONS = (*_words("""
    not n't no never without nothing none neither nor cannot nobody nowhere non hardly scarcely
    unable lack absence
"""), "no one")  # fmt: skip

# The words that express a concept without resembling it, the likeliest first.
CUES = _table("""
    possible-01: can could may might able perhaps maybe cannot ca unable
    obligate-01: must have_to need necessary ought should shall
    recommend-01: should ought better must | permit-01: may can let allow | likely-01: probably
    contrast-01: but however yet while whereas on_the_other_hand although though
    have-concession-91: but yet although though nevertheless however despite still even_if
    have-condition-91: if unless otherwise then when
    instead-of-91: instead rather on_the_contrary | except-01: but save
    cause-01: because why since so therefore thus due_to hence for as reason then make from
    infer-01: so then therefore thus | have-purpose-91: for in_order_to so_that to
    amr-unknown: what how why where who which when whom whose whence ?
    amr-choice: or | truth-value: whether if ? | resemble-01: like as as_if similar
    include-91: of among one_of | exemplify-01: for_example for_instance such_as e.g.
    rate-entity-91: every each per a / | mean-01: : that_is i.e. --
    have-03: with | own-01: belong have | be-from-91: from | have-part-91: have with
    be-located-at-91: be at in on | be-temporally-at-91: be at in on
    have-manner-91: how way | have-frequency-91: time | last-01: for | age-01: old
    and: as_well_as & both plus ; , then with moreover furthermore et | or: nor either and , /
    multi-sentence: . ; : ! ? -- — , | percentage-entity: % percent per_cent
    equal: as | equal-01: make be = | opine-01: opinion to for
    so: such how | allow-01: let | place: where | manner: how way
    capable-01: able ability | more: further | most: more | too: also | also: too as_well
    exist-01: there | before: ago earlier previously until | after: later afterward afterwards
    regardless-91: regardless no_matter whatever | request-confirmation-91: ? | again: once_more
    ever: never | anything: nothing | anyone: nobody no_one anybody | anybody: nobody anyone
    something: anything nothing what | someone: somebody | somebody: someone | anywhere: nowhere
    any: no none | all: every everything whole | everyone: everybody | many: much | much: many
    now: present ago | slash: / | between: - – | value-interval: between to - –
    say-01: tell speak ask " | same-01: as | product-of: times fold | sum-of: plus and
""")

# For these the word is optional: they take it only when it stands beside their neighbours.
NEARBY_CUES = _table("""
    thing: thing what whatever how way anything something nothing everything
    picture: drawing image
    person: person one those who anyone someone man
    location: location where place wherever somewhere
""")

# Without a word of its own, an abstract node goes with the node behind the first of these roles.
CORE_ROLES = _table("""
    have-degree-91: ARG3 ARG2 | have-quant-91: ARG3 ARG2 ARG1 | have-rel-role-91: ARG2 ARG3
    have-org-role-91: ARG2 ARG3 ARG1 | ordinal-entity: value | relative-position: direction quant
    date-entity: month weekday dayperiod season day year time decade century
    rate-entity-91: ARG3 ARG2 ARG4 | percentage-entity: value | string-entity: value
    be-located-at-91: ARG2 | be-temporally-at-91: ARG2 | include-91: ARG3 ARG2
    have-frequency-91: ARG2 | have-polarity-91: ARG2 | have-mod-91: ARG2 | have-manner-91: ARG2
    url-entity: value | score-entity: op1 | date-interval: op1 op2 | mutate-01: value
    at-least: op1 | more-than: op1 | less-than: op1 | multiple: op1
""")

MONTHS = _words("""
    january february march april may june july august september october november december
""")  # fmt: skip

_UNITS = _words("""
    zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
    sixteen seventeen eighteen nineteen
""")  # fmt: skip
_ORDINALS = _words("""
    zeroth first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth
    thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth
""")  # fmt: skip
_TENS = _words("twenty thirty forty fifty sixty seventy eighty ninety")
NUMBERS: dict[str, float] = {
    **{word: value for names in (_UNITS, _ORDINALS) for value, word in enumerate(names)},
    **{word: 10 * value for value, word in enumerate(_TENS, start=2)},
    **{word[:-1] + "ieth": 10 * value for value, word in enumerate(_TENS, start=2)},
}
SCALES = {"hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9}
NUMBER_CUES = _table("""
    1: once single a an | 2: twice both double pair couple | 3: thrice triple | 12: dozen
    0.5: half | 0.25: quarter | -1: last | 12:00: noon midday | 0:00: midnight
""")

# Names whose adjective or short form does not begin like them.
NAME_FORMS = _table("""
    france: french | spain: spanish | china: chinese sino | netherlands: dutch | greece: greek
    united states: us u.s. usa america american | united kingdom: uk u.k. britain british
    switzerland: swiss | denmark: danish | poland: polish | ireland: irish | wales: welsh
    european union: eu | united nations: un u.n. | england: english | finland: finnish
""")
