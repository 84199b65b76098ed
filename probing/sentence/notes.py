"""What a reader should know before trusting a sentence's picture."""

from collections.abc import Iterator

from probing.bounded_cache import BoundedCache
from probing.corpus.language import ENGLISH, UNKNOWN, Language
from probing.corpus.named import NAMED_CORPORA
from probing.corpus.scheme import SCHEME_TITLES, scheme_title, schemes_of
from probing.findings.names import corpus_title
from probing.findings.over_baselines import over_baselines
from probing.sentence.pipelines import Pipeline
from probing.sentence.probes import ProbeSet
from probing.sentence.sentences import Sentence
from probing.structural.readers import READERS
from probing.study.catalog import all_studies
from probing.study.store import CorpusCard

_margins: BoundedCache[str] = BoundedCache(room=64)


def parser_can_judge(corpus: CorpusCard) -> bool:
    """The parser gives English UD trees, so it can only judge probes that learned those."""
    return (Language.of(corpus.language), corpus.scheme) == (ENGLISH, "ud")


def parser_can_read(sentence: Sentence) -> bool:
    """An English parser, ours or a pipeline, gives other text a tree that means nothing."""
    return _parser_language(sentence) != ENGLISH or sentence.language_under(ENGLISH) == ENGLISH


def notes_on(sentence: Sentence, corpus: CorpusCard) -> Iterator[str]:
    note = language_note(sentence, corpus)
    if note:
        yield note
    note = plain_text_note(sentence, corpus)
    if note:
        yield note
    if sentence.graph:
        yield from sentence.formalism.remarks([sentence.graph])
    if sentence.pipeline:
        yield from mismatches(sentence.pipeline, corpus)
    elif not sentence.graph and corpus.formalism.has_phrases:
        yield (
            "Typed text has no reference phrase tree, so the probe's stands alone, with no score. "
            f"Give {corpus.formalism.notations[0].title} to have one."
        )
    elif not sentence.graph and not parser_can_judge(corpus):
        formalism = corpus.formalism
        way = " or ".join(notation.title for notation in formalism.notations) or formalism.title
        if formalism.is_tree:
            way += ", or choose a spaCy pipeline,"
        yield (
            f"These probes learned {corpus_title(corpus)} ({Language.of(corpus.language).name}, "
            f"{scheme_title(corpus.scheme)}) and the parser gives English UD trees, so the probe's "
            f"tree stands alone, with no UUAS. Give {way} to have a reference."
        )
    if sentence.graph and sentence.formalism.is_tree and corpus.scheme in SCHEME_TITLES:
        schemes = schemes_of(edge.label for edge in sentence.graph.edges)
        if schemes and corpus.scheme not in schemes:
            yield (
                f"This tree's relations are those of {' or '.join(map(scheme_title, schemes))}, "
                f"and the probes learned {scheme_title(corpus.scheme)}. Schemes choose different "
                "heads, so some misses are not the model's fault."
            )


def is_only_a_tree(sentence: Sentence, corpus: CorpusCard) -> bool:
    """Return whether probes of graphs read plain text, of which they can give no such graph."""
    formalism = corpus.formalism
    return not (sentence.graph or formalism.is_tree or formalism.has_phrases)


def plain_text_note(sentence: Sentence, corpus: CorpusCard) -> str | None:
    if not is_only_a_tree(sentence, corpus):
        return None
    formalism = corpus.formalism
    return (
        f"This tree is no {formalism.noun}. Parsescope does not turn text into {formalism.title}: "
        f"a probe only links words, and is scored against the {formalism.noun} that you give."
    )


def language_of(sentence: Sentence, corpus: CorpusCard) -> Language:
    """Return the language that the sentence is taken to be in under probes of this corpus."""
    expected = _parser_language(sentence) if sentence.pipeline else Language.of(corpus.language)
    return sentence.language_under(expected)


def language_note(sentence: Sentence, corpus: CorpusCard) -> str | None:
    found = language_of(sentence, corpus)
    learned = Language.of(corpus.language)
    if sentence.pipeline and found == _parser_language(sentence):
        return None  # `mismatches` reports the pipeline's language.
    if not found.differs_from(learned):
        return None
    result = "its score means little"
    if not sentence.graph and not parser_can_read(sentence):
        result = "the probe's tree means little. The parser is for English, so there is no score"
    elif not sentence.graph and not sentence.pipeline:
        result = "the probe's tree means little"
    return (
        f"This sentence is taken to be in {found.name}, and these probes are for {learned.name}, "
        f"so {result}. To probe {found.name}, choose the study Multilingual BERT (--study "
        f"pud-mbert in a command), or run your own. If it is in {learned.name} after all, set the "
        f"language (--language {learned.code} in a command)."
    )


def _parser_language(sentence: Sentence) -> Language:
    return Language.of(sentence.pipeline.language) if sentence.pipeline else ENGLISH


def mismatches(pipeline: Pipeline, corpus: CorpusCard) -> Iterator[str]:
    own, learned = Language.of(pipeline.language), Language.of(corpus.language)
    if own.differs_from(learned) and UNKNOWN not in (own, learned):
        yield (
            f"{pipeline.name} is for {own.name}, and these probes learned {learned.name}, so the "
            "UUAS means little. Choose a pipeline and a study of one language."
        )
    theirs, ours = (scheme_title(one.scheme) for one in (pipeline, corpus))
    if pipeline.scheme != corpus.scheme:
        yield (
            f"By its labels, {pipeline.name} follows {theirs}, and these probes learned {ours}. "
            "Schemes choose different heads, so some misses are not the model's fault."
        )
    elif pipeline.scheme not in SCHEME_TITLES:
        yield (
            f"The labels of {pipeline.name} and of {corpus_title(corpus)} fit no scheme that "
            "Parsescope knows. Check that they follow the same one before you trust the UUAS."
        )


def source_note(corpus: CorpusCard) -> str:
    """Warn that a named corpus of phrase trees may be far from everyday text, or return ""."""
    named = NAMED_CORPORA.get(corpus.name) if corpus.formalism.has_phrases else None
    if not named:
        return ""
    return (
        f"These probes learned from part of {named.description} They may read other text less well."
    )


def margins_of(probes: ProbeSet, variant: str) -> str:
    """Return what `over_baselines` says of the study. It is cached: it reads other studies."""

    def say() -> str:
        study = next((each for each in studies if each.name == probes.study), None)
        return (
            over_baselines(study, studies, variant, probes.stacks[variant].sentences)
            if study
            else ""
        )

    if not READERS[variant].parses:
        return ""
    studies = all_studies().studies
    return _margins.get((probes.study, probes.key, variant, *(s.name for s in studies)), say)
