"""The examples of the Surprise page, and their stored results, which need no model.

The sentences are model-written, and were chosen from several because they show their point clearly.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from probing.behaviour.prefixes import Expected
from probing.behaviour.surprisal import Surprisal
from probing.encoders.names import DEFAULT_DECODER, DEFAULT_MODEL
from probing.formalisms import DEPENDENCY
from probing.sentence.example_store import (
    FOLDER,
    ExampleStore,
    StoredExample,
    example_key,
    missing_example,
)
from probing.sentence.probes import ProbeSet, choose_probes
from probing.sentence.word_by_word import Attachment, Step, WordByWord, tree_layer

SURPRISES = ExampleStore(FOLDER / "surprises.safetensors", version=1)
STORED_MODELS = (DEFAULT_MODEL, DEFAULT_DECODER)


class SurpriseExample(NamedTuple):
    title: str
    texts: tuple[str, str]
    point: str  # what to look for; it holds for each of `STORED_MODELS`
    # The word of the first sentence at which the player opens, if not where the two differ most.
    opens_at: str = ""


GARDEN_PATH = SurpriseExample(
    "A garden path",
    ("While the choir sang the song changed key.", "While the choir sang, the song changed key."),
    "In A, “the song” looks like what the choir sang, until “changed” needs it as a subject. "
    "BERT's tree takes the object back, and GPT-2's does not.",
)
MISSING_THAT = SurpriseExample(
    "A missing “that”",
    ("The teacher knew the answer was wrong.", "The teacher knew that the answer was wrong."),
    "In A, “the answer” looks like what the teacher knew. By the end BERT's tree has taken that "
    "back, and GPT-2's has not.",
    opens_at="wrong",
)
AGREEMENT = SurpriseExample(
    "A verb and its subject",
    ("The smell of the roses is lovely.", "The smell of the roses are lovely."),
    "The verb must agree with “smell”, although “roses” is nearer. BERT and GPT-2 both prefer A.",
)
REFLEXIVE = SurpriseExample(
    "Himself or herself",
    ("The old king blamed himself.", "The old king blamed herself."),
    "The last word must match “king”. BERT and GPT-2 both prefer A.",
    opens_at="himself",
)
SENSE = SurpriseExample(
    "Sense and nonsense",
    ("He stirred his tea with a spoon.", "He stirred his tea with a ladder."),
    "Both are grammatical, so the bits measure more than grammar. BERT and GPT-2 both prefer A.",
)
NEGATION = SurpriseExample(
    "One that the model gets wrong",
    ("A dog is not a plant.", "A dog is not an animal."),
    "A is true and B is false, yet BERT and GPT-2 both prefer B. Likely words need not be true.",
)
EXAMPLES = (GARDEN_PATH, MISSING_THAT, AGREEMENT, REFLEXIVE, SENSE, NEGATION)


def example_of(texts: Sequence[str]) -> SurpriseExample | None:
    return next((example for example in EXAMPLES if example.texts == tuple(texts)), None)


def without_leftover(shown: Sequence[str], typed: Sequence[str]) -> list[str]:
    """Return a typed pair, less an example's second sentence that the new first one is not about.

    Whoever types a sentence of their own over an example did not ask to compare the two.
    """
    first, second = typed
    if not example_of(shown) or second != shown[1]:
        return [first, second]
    new_words, old_words = (set(re.findall(r"\w+", text.casefold())) for text in (first, shown[0]))
    is_rewording = 2 * len(new_words & old_words) >= len(new_words)
    return [first, second if is_rewording else ""]


def example_results(example: SurpriseExample, model: str = DEFAULT_MODEL) -> list[WordByWord]:
    """Return an example's two sentences under one of `STORED_MODELS`. No model is loaded."""
    probes = choose_probes(DEPENDENCY.name, None, model)
    results = []
    for text in example.texts:
        result = stored_word_by_word(text, probes)
        if not result:
            raise missing_example("example of surprisal")
        results.append(result)
    return results


def stored_word_by_word(text: str, probes: ProbeSet) -> WordByWord | None:
    stored = SURPRISES.find(result_key(text, probes))
    if not stored:
        return None
    fields = stored.fields
    scored = fields["surprisal"]
    surprisal = Surprisal(
        text,
        words=tuple(scored["words"]),
        bits=tuple(scored["bits"]),
        spans=tuple((start, end) for start, end in scored["spans"]),
        is_pseudo=scored["pseudo"],
        unknown=tuple(scored["unknown"]),
    )
    steps = []
    for start, stop, tree, expected in fields["steps"]:
        attachments = tuple(Attachment(*each) for each in tree)
        steps.append(Step(start, stop, attachments, tuple(Expected(*each) for each in expected)))
    words = tuple(fields["words"])
    return WordByWord(probes.model.name, tree_layer(probes), words, surprisal, tuple(steps))


def word_by_word_to_store(result: WordByWord, probes: ProbeSet) -> StoredExample:
    fields = {"words": result.words, "surprisal": result.surprisal.to_dict(), "steps": result.steps}
    return StoredExample(result_key(result.surprisal.text, probes), fields)


def result_key(text: str, probes: ProbeSet) -> str:
    return example_key(probes.key, probes.model.revision, tree_layer(probes), text)
