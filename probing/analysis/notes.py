"""What a reader should know before trusting a sentence's picture."""

import unicodedata
from collections.abc import Iterator

from probing.analysis.pipelines import Pipeline
from probing.analysis.sentences import Sentence
from probing.corpus.scheme import scheme_of
from probing.study.store import CorpusCard

_MOST_OTHER_SCRIPT = 0.25
_NO_ONE_LANGUAGE = ("und", "xx")
_SCHEMES = {
    "ud": "UD",
    "clearnlp": "ClearNLP",
    "stanford": "Stanford Dependencies",
    "tiger": "TIGER",
    "amr": "AMR",
}


def parser_can_judge(corpus: CorpusCard) -> bool:
    """The parser gives English UD trees, so it can only judge probes that learned those."""
    return (corpus.language, corpus.scheme) == ("en", "ud")


def notes_on(sentence: Sentence, corpus: CorpusCard) -> Iterator[str]:
    if sentence.pipeline:
        yield from mismatches(sentence.pipeline, corpus)
    elif not sentence.graph and not parser_can_judge(corpus):
        formalism = corpus.formalism
        way = " or ".join(notation.title for notation in formalism.notations) or formalism.title
        way += ", or choose a spaCy pipeline," * formalism.is_tree
        yield (
            f"These probes learned {corpus.name} (language {corpus.language}, scheme "
            f"{corpus.scheme}) and the parser gives English UD trees, so the probe's tree stands "
            f"alone, with no UUAS. Give {way} to have a reference."
        )
    if corpus.language == "en" and _in_other_script(sentence):
        yield (
            "This does not look like English. The shipped parser and these probes are for "
            "English, so their trees mean little here. For another language, run a study of its "
            "treebank and give CoNLL-U."
        )
    if sentence.graph and corpus.scheme == "ud":
        scheme = scheme_of(edge.label for edge in sentence.graph.edges)
        if scheme not in ("ud", "other"):
            yield (
                f"This tree's relations are those of the {scheme} scheme, and the probes learned "
                "UD. The two choose different heads, so some misses are not the model's fault."
            )


def mismatches(pipeline: Pipeline, corpus: CorpusCard) -> Iterator[str]:
    languages = {pipeline.language, corpus.language}
    if len(languages) > 1 and languages.isdisjoint(_NO_ONE_LANGUAGE):
        yield (
            f"{pipeline.name} is for the language {pipeline.language}, and these probes learned "
            f"{corpus.language}, so the UUAS means little. Choose a pipeline and a study of one "
            "language."
        )
    theirs, ours = (_SCHEMES.get(one.scheme, "an unknown scheme") for one in (pipeline, corpus))
    if pipeline.scheme != corpus.scheme:
        yield (
            f"By its labels, {pipeline.name} follows {theirs}, and these probes learned {ours}. "
            "Schemes choose different heads, so some misses are not the model's fault."
        )
    elif pipeline.scheme not in _SCHEMES:
        yield (
            f"The labels of {pipeline.name} and of {corpus.name} fit no scheme that Parsescope "
            "knows. Check that they follow the same one before you trust the UUAS."
        )


def _in_other_script(sentence: Sentence) -> bool:
    letters = [character for word in sentence.words for character in word if character.isalpha()]
    others = sum("LATIN" not in unicodedata.name(letter, "") for letter in letters)
    return others > _MOST_OTHER_SCRIPT * len(letters)
