"""What the Surprise page says of one sentence or a pair, computed from the result."""

from collections.abc import Sequence

from probing.behaviour.alignment import Column, Difference, aligned, differences
from probing.behaviour.surprisal import PSEUDO_NOTE, Surprisal
from probing.corpus.language import Language
from probing.findings.exhibit import Answer, Finding
from probing.findings.names import model_title
from probing.findings.wording import counted
from probing.glossary import label_meaning
from probing.sentence.surprise_examples import example_of
from probing.sentence.word_by_word import WordByWord

NAMES = ("A", "B")
_LEAST_BITS = 0.05  # A smaller difference would be printed as 0.0.


def columns_of(results: Sequence[WordByWord]) -> list[Column]:
    """Line up the sentences' words. Each column is one step of the player."""
    return aligned(*(result.surprisal.words for result in results))


def steps_reached(columns: Sequence[Column], column: int) -> list[int]:
    """Return the step that each sentence has reached at this column, or -1 before its first."""
    return [
        max((place for place in places if place is not None), default=-1)
        for places in zip(*columns[: column + 1], strict=True)
    ]


def telling_column(results: Sequence[WordByWord]) -> int:
    """Return the column at which a pair differs most. One sentence is shown whole."""
    largest = _largest_difference(results) if len(results) == 2 else None
    return largest.column if largest else len(columns_of(results)) - 1


def opening_column(results: Sequence[WordByWord]) -> int:
    """Return the column that shows an example's point, or else the telling one."""
    example = example_of([result.surprisal.text for result in results])
    words = results[0].surprisal.words
    if not example or example.opens_at not in words:
        return telling_column(results)
    return [column[0] for column in columns_of(results)].index(words.index(example.opens_at))


def surprise_answer(results: Sequence[WordByWord]) -> Answer:
    model = model_title(results[0].model)
    first = results[0].surprisal
    limits = []
    if len(results) == 1:
        bits, word = max(zip(first.bits, first.words, strict=True))
        text = (
            f"{model} is most surprised by “{word}”: {bits:.1f} bits of {first.total:.1f} in all."
        )
    else:
        second = results[1].surprisal
        text = f"{_where(_largest_difference(results))}, and {model} {_preference(first, second)}."
        limits.append(_length_limit(first, second))
    if first.is_pseudo:
        limits.append("These bits are pseudo-surprisal: the model sees the whole sentence.")
    elif len(results) == 1:
        limits.append("A rare word is surprising in any sentence.")
    return Answer(text, Finding(" ".join(filter(None, limits)) or "One pair proves little."))


def reattachment(result: WordByWord, step: int) -> str:
    """Say what the tree took back at this step, or return "" if it took back nothing."""
    word = result.main_reattached(step)
    if word is None:
        return ""
    was, now = _attached(result, step - 1, word), _attached(result, step, word)
    text = f"“{result.words[word]}” was {was}, and is now {now}."
    others = len(result.reattached(step)) - 1
    if others:
        text += f" {counted(others, 'other word')} moved too."
    return text


def how_it_is_read(result: WordByWord) -> str:
    """Say what the bars, the tree and the expected words are under this model, and their limits."""
    model = model_title(result.model)
    if result.surprisal.is_pseudo:
        bars = (
            f"Each bar is a word's pseudo-surprisal in bits: {model} guesses the hidden word from "
            "the whole sentence, later words too. The expected words are its guess when it sees "
            "only the words so far, and then some blanks."
        )
        change = f"{model} reads each beginning afresh, so earlier words' vectors can change."
    else:
        bars = f"Each bar is a word's surprisal in bits: {model} has read only the words before."
        change = (
            f"{model} is a decoder, so earlier words' vectors cannot change: a word is re-attached "
            "only because the probe has more words to choose from."
        )
    if result.layer is None:
        return bars
    return (
        f"{bars} The tree is what the labelled probe reads at layer {result.layer} from the words "
        f"so far. {change} The probe learned on whole sentences, and must find a root in any "
        "beginning, so its early trees are rough."
    )


def cautions(results: Sequence[WordByWord], language: Language, learned: Language) -> list[str]:
    """Say what to know of this text under this model. `learned` is the language of its study."""
    model = model_title(results[0].model)
    notes = []
    if results[0].layer is None:
        notes.append(f"No study of {model} has a labelled probe, so no tree is drawn.")
    if language.differs_from(learned):
        notes.append(
            f"This text is taken to be in {language.name}, but {model} was studied on "
            f"{learned.name}. Its bits and trees may mean little here."
        )
    for result in results:
        notes += [note for note in result.surprisal.notes if note != PSEUDO_NOTE]
    return list(dict.fromkeys(notes))


def _attached(result: WordByWord, step: int, word: int) -> str:
    head, label = result.steps[step].tree[word]
    if head < 0:
        return "the root"
    meaning = label_meaning(label)
    if meaning.endswith(("subject", "object")) and not meaning.startswith("clause"):
        return f"the {meaning} of “{result.words[head]}”"
    return f"under “{result.words[head]}” as {label}"


def _largest_difference(results: Sequence[WordByWord]) -> Difference | None:
    found = differences(results[0].surprisal, results[1].surprisal)
    largest = max(found, key=lambda difference: difference.size, default=None)
    return largest if largest and largest.size >= _LEAST_BITS else None


def _where(largest: Difference | None) -> str:
    if not largest:
        return "No word that the two have in common differs in its bits"
    (first, second), (first_bits, second_bits) = largest.words, largest.bits
    at = f"“{first}”" if first == second else f"“{first}” and “{second}”"
    return f"The two differ most at {at} ({first_bits:.1f} bits in A, {second_bits:.1f} in B)"


def _preference(first: Surprisal, second: Surprisal) -> str:
    lower, higher = sorted([first.total, second.total])
    if higher - lower < _LEAST_BITS:
        return f"prefers neither ({lower:.1f} bits in all)"
    name = NAMES[0] if first.total < second.total else NAMES[1]
    return f"prefers {name} ({lower:.1f} bits in all, against {higher:.1f})"


def _length_limit(first: Surprisal, second: Surprisal) -> str:
    if len(first.words) == len(second.words) or abs(first.total - second.total) < _LEAST_BITS:
        return ""
    name, preferred, other = NAMES[0], first, second
    if second.total < first.total:
        name, preferred, other = NAMES[1], second, first
    if len(preferred.words) < len(other.words):
        return f"But {name} is also shorter, which tends to save bits."
    return f"{name} wins although it is longer."
