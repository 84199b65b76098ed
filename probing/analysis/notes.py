"""What a reader should know before trusting a sentence's picture."""

import unicodedata
from collections.abc import Iterator

from probing.analysis.sentences import Sentence
from probing.corpus.scheme import scheme_of
from probing.study.store import CorpusCard

_MOST_OTHER_SCRIPT = 0.25


def parser_can_judge(corpus: CorpusCard) -> bool:
    """The parser gives English UD trees, so it can only judge probes that learned those."""
    return (corpus.language, corpus.scheme) == ("en", "ud")


def notes_on(sentence: Sentence, corpus: CorpusCard) -> Iterator[str]:
    if not sentence.graph and not parser_can_judge(corpus):
        notation = "PENMAN" if corpus.graph == "amr" else "CoNLL-U"
        yield (
            f"These probes learned {corpus.name} (language {corpus.language}, scheme "
            f"{corpus.scheme}) and the parser gives English UD trees, so the probe's tree stands "
            f"alone, with no UUAS. Give {notation} to have a reference."
        )
    if corpus.language == "en" and _in_other_script(sentence):
        yield (
            "This does not look like English. The shipped parser and these probes are for "
            "English, so their trees mean little here. For another language, run a study of its "
            "treebank and give CoNLL-U."
        )
    if sentence.graph and sentence.kind == "dependency" and corpus.scheme == "ud":
        scheme = scheme_of(edge.label for edge in sentence.graph.edges)
        if scheme not in ("ud", "other"):
            yield (
                f"This tree's relations are those of the {scheme} scheme, and the probes learned "
                "UD. The two choose different heads, so some misses are not the model's fault."
            )


def _in_other_script(sentence: Sentence) -> bool:
    letters = [character for word in sentence.words for character in word if character.isalpha()]
    others = sum("LATIN" not in unicodedata.name(letter, "") for letter in letters)
    return others > _MOST_OTHER_SCRIPT * len(letters)
