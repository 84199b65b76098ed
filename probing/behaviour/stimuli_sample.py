"""A small table of stimuli to try and to copy from. A language model wrote its sentences."""

SAMPLE_NAME = "sample-stimuli.csv"

# Without a comma after the opening clause, the noun first looks like that clause's object.
_ITEMS = (
    ("While the girl painted", "the [fence] [collapsed] into the ditch."),
    ("As the baker kneaded", "the [dough] [slid] off the table."),
    ("When the sailors rowed", "the [boat] [sprang] a small leak."),
    ("After the tourists visited", "the [castle] [closed] for the winter."),
    ("While my uncle cooked", "the [rice] [stuck] to the pan."),
    ("Before the choir rehearsed", "the [anthem] [sounded] rather dull."),
    ("As the gardener watered", "the [roses] [swayed] in the wind."),
    ("Whenever the twins practised", "the [piano] [rattled] the windows."),
    ("While the farmer ploughed", "the [field] [filled] with hungry gulls."),
    ("After the editor phoned", "the [author] [rewrote] the last chapter."),
)


def sample_csv() -> str:
    lines = ["item,condition,sentence"]
    for item, (opening, rest) in enumerate(_ITEMS, start=1):
        lines.append(f"{item},no comma,{opening} {rest}")
        lines.append(f'{item},comma,"{opening}, {rest}"')
    return "\n".join(lines) + "\n"
