"""What a study can measure on a corpus whose words have labels and no tree."""

from dataclasses import replace

from probing.corpus.properties import usual_property
from probing.errors import ProbingError
from probing.study.settings import Settings
from probing.study.source import Corpus

_WORD_LABELS = "words"
_NEED_NO_TREE = (_WORD_LABELS, "pairs")


def suited_settings(settings: Settings, corpus: Corpus) -> Settings:
    """Return the settings, with the words' labels as the default where there are no trees."""
    if corpus.formalism.has_structure:
        return settings
    for probe in settings.probes:
        if probe not in _NEED_NO_TREE:
            raise ProbingError(
                f"The probe `{probe}` needs trees, and {corpus.name} has only "
                f"{corpus.formalism.title}. Give --probes {_WORD_LABELS}, or a corpus with trees: "
                "`probing parse` adds them to CoNLL-U or plain text."
            )
    settings = replace(settings, probes=settings.probes or (_WORD_LABELS,))
    if settings.wants(_WORD_LABELS) and not settings.properties:
        return replace(settings, properties=(usual_property(corpus.graphs),))
    return settings
