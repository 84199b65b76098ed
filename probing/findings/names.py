"""What people call models, corpora and studies. Addresses and commands keep the stored names."""

from collections import Counter
from collections.abc import Sequence

from probing.corpus.named import NAMED_CORPORA, PUD
from probing.encoders.names import DEFAULT_MODEL, describe, is_baseline, source_of, split_name
from probing.formalisms import DEPENDENCY
from probing.study.catalog import origin
from probing.study.manifest import CorpusCard
from probing.study.store import Study

_MODELS = {
    DEFAULT_MODEL: "BERT-base",
    "google-bert/bert-large-uncased": "BERT-large",
    "google-bert/bert-base-multilingual-cased": "Multilingual BERT",
    "google/bert_uncased_L-2_H-128_A-2": "BERT-tiny",
    "FacebookAI/roberta-base": "RoBERTa-base",
    "openai-community/gpt2": "GPT-2",
    "spacy:en_core_web_lg": "spaCy's vectors",
}
_BASELINES_OF_DEFAULT = {
    "untrained": "Untrained BERT",
    "embeddings": "BERT's embeddings",
    "decay0": "Nearby words (Decay0)",
    "proj0": "Random LSTM (Proj0)",
}
_CORPORA = {
    "ud-ewt": "English web text",
    "bio-amr": "cancer research",
    "craft": "biomedical articles",
    PUD: "12 languages",
}


def model_title(model: str) -> str:
    """
    >>> model_title("proj0"), model_title("openai-community/gpt2"), model_title("me/my-bert")
    ('Random LSTM (Proj0)', 'GPT-2', 'my-bert')
    """
    prefix = split_name(model)[0]
    if prefix in _BASELINES_OF_DEFAULT and source_of(model) == ("", DEFAULT_MODEL):
        return _BASELINES_OF_DEFAULT[prefix]
    return _MODELS.get(model) or describe(model)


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
