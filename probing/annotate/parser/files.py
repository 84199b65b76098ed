"""A whole file through the reference parser, as CoNLL-U."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from probing.annotate.parser.reference import ReferenceParser
from probing.annotate.parser.shipped import MULTILINGUAL, ShippedParser, cautions, parser_for
from probing.annotate.parser.text import split_sentences
from probing.annotate.parser.tokens import Token, text_of, tokens_of_words
from probing.annotate.parser.trees import ROOT
from probing.corpus.columns import DECLARATION
from probing.corpus.conll import Block, ConllRow, read_blocks
from probing.corpus.formats import NOTATIONS, detect_format
from probing.corpus.graph import Graph
from probing.corpus.language import ENGLISH, MANY, Language, language_of_corpus
from probing.corpus.other_notations import refuse_other_notation
from probing.corpus.reading import Skipped
from probing.encoders.protocol import Encoder
from probing.errors import ProbingError

# Enough for the encoder to group sentences by length; about 100 MB of vectors.
_SENTENCES_PER_BATCH = 128
_ABOUT_THE_OLD_TREE = re.compile(r"#\s*tree_(origin|note)\s*=")
_SAMPLES, _SAMPLE_CHARACTERS = 40, 500


def choose_parser(text: str, language: Language | None) -> tuple[ShippedParser, list[str]]:
    """Choose one parser for the whole file, and return it with the cautions that apply."""
    notation = _parsable_notation(text)
    if language and language != MANY:
        found = [language]
    elif notation:
        blocks = (block for block in read_blocks(text) if isinstance(block, Block))
        found = [language_of_corpus("", list(map(_words, blocks)))]
    else:
        step = max(len(text) // _SAMPLES, _SAMPLE_CHARACTERS)
        samples = [text[at : at + _SAMPLE_CHARACTERS] for at in range(0, len(text), step)]
        sampled = text if step == _SAMPLE_CHARACTERS else "\n\n".join(samples)
        found = [sentence.language for sentence in split_sentences(sampled)]
    parser = MULTILINGUAL if language == MANY else parser_for(found)
    if parser != MULTILINGUAL:
        return parser, []
    return parser, [note for one in dict.fromkeys(found) for note in cautions(one)]


def parse_file_text(
    text: str, encoder: Encoder, parser: ReferenceParser, language: Language | None = None
) -> Iterator[str | Skipped]:
    """For each sentence in order, its CoNLL-U with the closing blank line, or why it has none.

    Prose is split by us. CoNLL-U and CoNLL-X keep their comments and rows: UPOS, HEAD and DEPREL
    become the parser's, and DEPS, which described the old tree, is emptied. `language` is the
    text's; without it, that is identified.
    """
    parser.check_model(encoder.card)
    notation = _parsable_notation(text)
    own = Language.of(parser.language)
    if language == MANY:
        language = None
    reason = _other_language(language, own) if language else None
    if reason:
        raise ProbingError(f"The text is {reason}")
    if not notation:
        return _parsed(_prose_blocks(text, language, own), encoder, parser)
    # A treebank is judged as a whole, so that it keeps every sentence.
    blocks = list(read_blocks(text))
    sentences = [_words(block) for block in blocks if isinstance(block, Block)]
    reason = _other_language(language or language_of_corpus("", sentences), own)
    if reason:
        raise ProbingError(f"The file is {reason}")
    return _parsed(blocks, encoder, parser)


def _parsable_notation(text: str) -> str | None:
    """Return the text's notation, or None for prose. Refuse one that the parser cannot take."""
    notation = detect_format(text)
    refuse_other_notation(text, notation)
    if notation and notation != "conll":
        way = "To align its graphs with their words, use `probing align`."
        if notation != "penman":
            way = "To probe its constituency trees or graphs, use `probing sentence --file`."
        raise ProbingError(
            f"This is a file in {NOTATIONS[notation].title}, and the parser takes plain text, "
            f"CoNLL-U or CoNLL-X. {way}"
        )
    return notation


def _other_language(language: Language, own: Language) -> str | None:
    if own in (language, MANY):
        return None
    return (
        f"taken to be in {language.name}, and the parser is for {own.name}. Add --language "
        f"{MANY.code} for the multilingual one, or --language {own.code} if it is {own.name} "
        "after all."
    )


def _prose_blocks(text: str, language: Language | None, own: Language) -> Iterator[Block | Skipped]:
    sentences = split_sentences(text, language, ENGLISH if own == MANY else own)
    for number, (words, found) in enumerate(sentences, start=1):
        reason = _other_language(found, own)
        if reason:
            yield Skipped(words[0].line, f"the sentence is {reason}")
            continue
        tokens = list(tokens_of_words(words))
        comments = [f"# sent_id = {number}", f"# text = {text_of(tokens).rstrip()}"]
        yield Block(words[0].line, comments, list(_rows(tokens)), [word.line for word in words])


def _rows(tokens: Sequence[Token]) -> Iterator[ConllRow]:
    """A contraction is a range row above its words."""
    blank = ConllRow._make("_" * len(ConllRow._fields))
    first = 1
    for typed, words, space_after in tokens:
        last = first + len(words) - 1
        misc = "_" if space_after else "SpaceAfter=No"
        yield blank._replace(
            id=f"{first}-{last}" if last > first else str(first), form=typed, misc=misc
        )
        if last > first:
            for number, word in enumerate(words, first):
                yield blank._replace(id=str(number), form=word)
        first = last + 1


def _parsed(
    blocks: Iterable[Block | Skipped], encoder: Encoder, parser: ReferenceParser
) -> Iterator[str | Skipped]:
    checked = (_unless_refused(block, encoder) for block in blocks)
    while True:
        batch = list(islice(checked, _SENTENCES_PER_BATCH))
        if not batch:
            return
        sentences = [_words(block) for block in batch if isinstance(block, Block)]
        trees = iter(parser.parse_many(sentences, encoder.encode(sentences)))
        for block in batch:
            yield _conllu(block, next(trees)) if isinstance(block, Block) else block


def _unless_refused(block: Block | Skipped, encoder: Encoder) -> Block | Skipped:
    if isinstance(block, Block):
        reason = encoder.refusal(_words(block))
        if reason:
            return Skipped(block.line, reason)
    return block


def _words(block: Block) -> list[str]:
    return [row.form for row in block.word_rows]


def _conllu(block: Block, tree: Graph) -> str:
    incoming = {edge.dependent: (edge.head + 1, edge.label) for edge in tree.edges}
    lines = [
        comment
        for comment in block.comments
        if not (DECLARATION.match(comment) or _ABOUT_THE_OLD_TREE.match(comment))
    ]
    lines.append("# tree_origin = parser")  # or it would be read back as gold
    for row in block.rows:
        if row.is_word:
            index = int(row.id) - 1
            head, label = incoming.get(index, (0, ROOT))
            # In CoNLL-X the last two columns are a second head and its relation.
            misc = "_" if row.deps.isdigit() else row.misc
            row = row._replace(upos=tree.upos[index], head=str(head), deprel=label, misc=misc)
        lines.append("\t".join(column or "_" for column in row._replace(deps="_")))
    return "\n".join(lines) + "\n\n"
