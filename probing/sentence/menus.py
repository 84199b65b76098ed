"""The studies that can read a sentence, in a menu's order, and those that may stand beside one."""

from collections.abc import Sequence

from probing.encoders.names import LINEAR, describe, is_baseline
from probing.findings.names import distinct, model_title, study_menu
from probing.structural.readers import baselines_of, tree_measure
from probing.study.catalog import origin
from probing.study.store import Study


def probe_menu(studies: Sequence[Study]) -> dict[str, str]:
    """Return titles by name: first shipped models, then shipped baselines, then the user's."""

    def place(study: Study) -> int:
        return is_baseline(study.model.name) if origin(study) == "shipped" else 2

    return study_menu(sorted(studies, key=place))


def model_menu(studies: Sequence[Study]) -> dict[str, str]:
    """Return titles by name for studies of one corpus: first the models, then the baselines."""
    ordered = sorted(studies, key=lambda study: is_baseline(study.model.name))
    return distinct({study.name: model_title(study.model.name) for study in ordered})


def baseline_studies(peers: Sequence[Study]) -> list[Study]:
    """Return the studies of baselines, less that of the chain, whose tree needs no study."""
    return [peer for peer in peers if is_baseline(peer.model.name) and peer.model.name != LINEAR]


def baseline_menu(study: Study, peers: Sequence[Study]) -> dict[str, str]:
    """Return the titles of the trees that can stand in for the probe's, by name."""
    chain = baselines_of(tree_measure(study.corpus.formalism).name)[0]
    return {LINEAR: describe(chain)} | model_menu(baseline_studies(peers))


def of_same_corpus(study: Study, studies: Sequence[Study]) -> list[Study]:
    """Return the other studies that learned the same trees, and so share a reference."""

    def learned(one: Study) -> tuple[str, ...]:
        return one.corpus.fingerprint, one.corpus.language, one.corpus.scheme

    return [each for each in studies if each.name != study.name and learned(each) == learned(study)]
