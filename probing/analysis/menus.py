"""The studies that can read a sentence, under short names, and those that may stand beside one."""

from collections import Counter
from collections.abc import Sequence

from probing.corpus.language import MANY
from probing.encoders.names import DEFAULT_MODEL, describe, is_baseline, source_of, split_name
from probing.encoders.pool import MULTILINGUAL_CARD
from probing.study.catalog import origin
from probing.study.store import Study

_ON_DEFAULT = {
    "untrained": "Untrained BERT",
    "embeddings": "BERT embeddings",
    "decay0": "Decay0",
    "proj0": "Proj0",
}


def short_name(model: str) -> str:
    """
    >>> short_name("proj0"), short_name("google-bert/bert-large-uncased")
    ('Proj0', 'bert-large')
    """
    prefix, rest = split_name(model)
    if model == MULTILINGUAL_CARD.name:
        return "Multilingual BERT"
    if prefix in _ON_DEFAULT and source_of(model) == ("", DEFAULT_MODEL):
        return _ON_DEFAULT[prefix]
    if prefix == "spacy" and rest == describe(rest):
        return "spaCy vectors"
    return describe(model).removesuffix("-uncased")


def study_menu(studies: Sequence[Study]) -> dict[str, str]:
    """Labels by name: shipped models, shipped baselines, then the user's under their own names."""
    shipped = [study for study in studies if origin(study) == "shipped"]
    # The multilingual model's name says enough.
    corpora = {study.corpus.name for study in shipped if study.corpus.language != MANY.code}
    labels = {
        study.name: "Baseline: " * is_baseline(study.model.name)
        + short_name(study.model.name)
        + f", {study.corpus.name}" * (len(corpora) > 1 and study.corpus.name in corpora)
        for study in sorted(shipped, key=lambda study: is_baseline(study.model.name))
    }
    return _distinct(labels | {s.name: s.name for s in studies if s.name not in labels})


def model_menu(studies: Sequence[Study]) -> dict[str, str]:
    """Labels by name, for studies of one corpus: the models, then the baselines."""
    ordered = sorted(studies, key=lambda study: is_baseline(study.model.name))
    return _distinct({study.name: short_name(study.model.name) for study in ordered})


def of_same_corpus(study: Study, studies: Sequence[Study]) -> list[Study]:
    """The others that learned the same trees, and so answer to the same reference."""

    def learned(one: Study) -> tuple[str, ...]:
        return one.corpus.fingerprint, one.corpus.language, one.corpus.scheme

    return [each for each in studies if each.name != study.name and learned(each) == learned(study)]


def _distinct(labels: dict[str, str]) -> dict[str, str]:
    uses = Counter(labels.values())
    return {name: name if uses[label] > 1 else label for name, label in labels.items()}
