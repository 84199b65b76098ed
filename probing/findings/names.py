"""What people call models, probes, corpora and studies. Addresses and commands keep the names."""

from collections import Counter
from collections.abc import Sequence

from probing.birdseye.recipes import recipe_title
from probing.corpus.named import NAMED_CORPORA, PUD
from probing.corpus.properties import property_title
from probing.encoders.names import (
    DEFAULT_MODEL,
    LINEAR,
    describe,
    is_baseline,
)
from probing.formalisms import DEPENDENCY
from probing.measures import Uncertainty, names_with
from probing.structural.readers import READERS
from probing.structural.words import WORDS
from probing.study.catalog import origin
from probing.study.manifest import CorpusCard
from probing.study.store import Study
from probing.study.table import WHOLE_SENTENCES

_MODELS = {
    DEFAULT_MODEL: "BERT-base",
    "google-bert/bert-base-cased": "BERT-base cased",
    "google-bert/bert-large-uncased": "BERT-large",
    "google-bert/bert-base-multilingual-cased": "Multilingual BERT",
    "google/bert_uncased_L-2_H-128_A-2": "BERT-tiny",
    "FacebookAI/roberta-base": "RoBERTa-base",
    "openai-community/gpt2": "GPT-2",
}
_CORPORA = {
    "ud-ewt": "English web text",
    "bio-amr": "cancer research",
    "craft": "biomedical articles",
    PUD: "12 languages",
}
# The baseline that joins each word to the next, as it follows "the" in a sentence.
CHAIN = describe(LINEAR).lower()


def baseline_in_prose(name: str) -> str:
    """Return a baseline that needs no model as it follows "the" in a sentence.

    >>> baseline_in_prose("linear"), baseline_in_prose("right-branching")
    ('next-word chain', 'right-branching tree')
    """
    return CHAIN if name == LINEAR else f"{describe(name).lower()} tree"


def model_title(model: str) -> str:
    """
    >>> model_title("proj0"), model_title("openai-community/gpt2"), model_title("me/my-bert")
    ('Random LSTM (Proj0)', 'GPT-2', 'my-bert')
    """
    return _MODELS.get(model) or describe(model)


def probe_title(name: str) -> str:
    """Return a reader's title. One that is not registered, as in another's study, has its name."""
    if name == WORDS.name:
        return "Word-label probe"
    return READERS[name].title if name in READERS else name


def probe_in_prose(name: str) -> str:
    """Return a reader's title as it follows "the" in a sentence.

    >>> probe_in_prose("near")
    'near-pairs probe'
    """
    title = probe_title(name)
    return title[0].lower() + title[1:] if title[1:].islower() else title


def property_in_prose(name: str) -> str:
    """Return a word's property as it follows "the" in a sentence.

    >>> property_in_prose("upos"), property_in_prose("Case")
    ('part of speech', 'label “Case”')
    """
    title = property_title(name)
    return f"label “{name}”" if title == name else title[0].lower() + title[1:]


def reader_of(measure: str, variant: str) -> str:
    """Return the name of the reader behind a row of results."""
    for name, reader in READERS.items():  # The depth probe's rows have the variant `paper`.
        if reader.variant == variant and measure in (each.name for each in reader.measures):
            return name
    return variant


def method_title(measure: str, variant: str) -> str:
    """Return the title of the recipe or probe behind a row of results.

    >>> [method_title(measure, "paper") for measure in ("mig", "uuas", "root")]
    ['As published', 'Original probe', 'Depth probe']
    """
    if variant == WHOLE_SENTENCES:
        return "Whole sentences"
    if measure in names_with(Uncertainty.REPEATS):
        return recipe_title(variant)
    return probe_title(reader_of(measure, variant))


def corpus_title(corpus: CorpusCard) -> str:
    """Return the corpus's title. A user's file keeps its name, even if a public corpus has it."""
    if not corpus.is_named:
        return corpus.name
    return _CORPORA.get(corpus.name, NAMED_CORPORA[corpus.name].title)


def graphs_of(study: Study) -> str:
    """Name the study's kind of graph, and say so if a parser drew the graphs."""
    corpus = study.corpus
    if corpus.parsed:
        return "the parser's trees"
    if corpus.by_parser:
        amount = "" if corpus.by_parser == corpus.sentences else "partly "
        return f"{corpus.formalism.title}, {amount}from a parser"
    return corpus.formalism.title


def material_of(study: Study) -> str:
    """Name the corpus, and its graphs too unless they are gold dependency trees."""
    is_usual = study.corpus.formalism is DEPENDENCY and not study.corpus.by_parser
    title = corpus_title(study.corpus)
    return title if is_usual else f"{title} ({graphs_of(study)})"


def study_title(study: Study, with_graphs: bool = True) -> str:
    """Name a shipped study by its model and corpus. A user's study keeps its own name."""
    if origin(study) != "shipped":
        return study.name
    material = material_of(study) if with_graphs else corpus_title(study.corpus)
    return f"{model_title(study.model.name)}, {material}"


def study_menu(studies: Sequence[Study]) -> dict[str, str]:
    """Return the studies' titles by their names, in the order given."""
    with_graphs = len({graphs_of(study) for study in studies}) > 1
    titles = {}
    for study in studies:
        is_shipped_baseline = is_baseline(study.model.name) and origin(study) == "shipped"
        prefix = "Baseline: " if is_shipped_baseline else ""
        titles[study.name] = prefix + study_title(study, with_graphs)
    return distinct(titles)


def distinct(titles: dict[str, str]) -> dict[str, str]:
    """Where two studies have one title, each goes by its name."""
    uses = Counter(titles.values())
    return {name: name if uses[title] > 1 else title for name, title in titles.items()}
