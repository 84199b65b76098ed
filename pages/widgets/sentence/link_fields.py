"""The Sentence page's URL: its fields, and how the choices are read from and written to them.

Words count from 1 in a tree and from 0 in an AMR, as in CoNLL-U and PENMAN.
"""

import re
from collections.abc import Callable
from typing import Any, NamedTuple
from urllib.parse import quote, quote_plus, unquote

from pages.widgets.links import check_link, say_lost
from pages.widgets.sentence.choices import (
    Alignment,
    Choices,
    Compared,
    Edits,
    ProbeChoices,
    SourceChoices,
    remember_choices,
    remembered_choices,
)
from pages.widgets.state import link_to_follow, write_url
from probing.corpus.language import Language
from probing.encoders.downloads import installed_pipelines
from probing.errors import ProbingError, shorten
from probing.sentence.corrections import Attachment, Corrections, TagCorrections, Tagging
from probing.sentence.examples import examples
from probing.storage import digest

_LONGEST_TEXT = 6000  # once encoded; servers and proxies refuse much longer addresses
_LONGEST_LIST = 100
_ATTACHMENT = re.compile(r"([0-9]{1,4})-([0-9]{1,4})-(.+)")
_TAGGING = re.compile(r"([0-9]{1,4})-(.+)")
_NODE_WORDS = re.compile(r"[0-9]{1,4}(-[0-9]{1,4})*")
# A change to one sentence: the one on show, or with a number, another of the same text.
_EDIT = re.compile(r"(heads|tags|align|snt)(?:_([1-9][0-9]{0,8}))?")
# The first release opened on this sentence, and left it out of every link.
_FIRST_RELEASES_EXAMPLE = "The teacher who moved to Oslo wrote us a letter about the snow."


def fits(*texts: str) -> bool:
    return len(quote_plus("".join(texts), errors="replace")) <= _LONGEST_TEXT


def _read_names(text: str | None) -> list[str]:
    return text.split(",")[:_LONGEST_LIST] if text else []


def number(text: str | None) -> int | None:
    return int(text) if text and text.isdecimal() and len(text) < 10 else None


def _read_numbers(text: str | None) -> list[int]:
    numbers = map(number, _read_names(text))
    return [each for each in numbers if each is not None]


def _write_list(values: list[Any]) -> str | None:
    return ",".join(map(str, values)) or None


def _read_position(text: str | None) -> int:
    return (number(text) or 1) - 1


def _write_position(position: int) -> str | None:
    return str(position + 1) if position else None


def _read_language(code: str | None) -> Language | None:
    try:
        return Language.chosen(code)
    except ProbingError as error:
        say_lost(f"{error} The link's language is left out.")
        return None


def _write_language(language: Language) -> str:
    return language.code


def _read_text(text: str | None) -> str | None:
    return text


def _write_text(text: str) -> str | None:
    return text or None


class _LinkField(NamedTuple):
    """A field of the URL, which holds the `attribute` of one `group` of the choices."""

    name: str
    group: str
    attribute: str
    read: Callable[[str | None], Any] = _read_text  # It is given None if the link lacks the field.
    write: Callable[[Any], str | None] = str  # It returns None to leave the field out.
    is_about_text: bool = False  # and so means nothing if the link could not hold the text
    compares: Compared | None = None  # The first such field in a link says what is compared.


# Beside these, a link has `text` or `held`, the fields of `_EDIT`, and `too_long`.
_FIELDS = (
    _LinkField(
        "sentence", "source", "position", _read_position, _write_position, is_about_text=True
    ),
    _LinkField("structure", "source", "structure", is_about_text=True),
    _LinkField("study", "probe", "study"),
    _LinkField("layer", "probe", "layer", number),
    _LinkField("variant", "probe", "variant"),
    _LinkField("property", "probe", "word_property"),
    _LinkField("relation", "attention", "relation"),
    _LinkField("head", "attention", "head"),
    _LinkField("reference", "source", "reference"),
    _LinkField(
        "language", "source", "language", _read_language, _write_language, is_about_text=True
    ),
    _LinkField(
        "compare", "comparison", "text", write=_write_text, is_about_text=True, compares="sentence"
    ),
    _LinkField("compare_study", "comparison", "study", compares="model"),
    _LinkField("compare_layer", "comparison", "layer", number, compares="layer"),
    _LinkField("lower", "probe", "lower"),
    _LinkField("overlay", "overlay", "studies", _read_names, _write_list),
    _LinkField("overlay_layers", "overlay", "layers", _read_numbers, _write_list),
)


def current_choices() -> Choices:
    """Return the visitor's choices, after following the URL if the page did not write it."""
    choices = remembered_choices()
    link = link_to_follow(choices.link, _link_to(choices), "sentence_text")
    if link is not None:
        _follow(choices, link)
    # A pipeline is code, so a link must never name a folder.
    pipeline = choices.source.reference
    if pipeline and pipeline not in installed_pipelines():
        name = shorten(pipeline)
        say_lost(f"No spaCy pipeline {name} is installed, so our parser is the reference.")
        choices.source.reference = None
    return choices


def write_link(choices: Choices) -> None:
    choices.link = write_url(_link_to(choices))


def hand_over(source: SourceChoices, probe: ProbeChoices) -> dict[str, str]:
    """Replace the visitor's choices from another page, and return the link that shows them."""
    remember_choices(source, probe)
    return _link_to(remembered_choices())


def _follow(choices: Choices, link: dict[str, str]) -> None:
    link = _follow_text(choices, link)
    source = choices.source
    source.is_new = False  # The link's study stays, whatever the text's language.
    choices.probe.shown_study = None  # Its layer stays too, whatever study was on show.
    for field in _FIELDS:
        setattr(getattr(choices, field.group), field.attribute, field.read(link.get(field.name)))
    _settle_comparison(choices, link)
    source.edits = Edits()
    for edit in filter(None, map(_EDIT.fullmatch, list(link))):
        position = int(edit[2]) - 1 if edit[2] else source.position
        _follow_edit(source.edits, edit[1], position, link.pop(edit[0]))
    if link.pop("too_long", None):
        say_lost("A sentence that was typed on this page is too long for a link. Type it again.")
    # These two may be restored and yet be written otherwise: in another spelling, or not at all.
    link.pop("language", None)
    link.pop("compare", None)
    check_link(link, {"sentence": "1"} | _link_to(choices))


def _settle_comparison(choices: Choices, link: dict[str, str]) -> None:
    """Decide what the link compares, and drop the choices that do not go with that."""
    kinds = [field.compares for field in _FIELDS if field.compares and field.name in link]
    comparison = choices.comparison
    comparison.kind = kinds[0] if kinds else None
    if comparison.kind:
        choices.probe.lower = None
    if comparison.kind == "sentence":
        comparison.study = comparison.layer = None


def _follow_text(choices: Choices, link: dict[str, str]) -> dict[str, str]:
    """Take the link's text, and return its other fields, less those about a text that is gone."""
    rest = {name: value for name, value in link.items() if name not in ("text", "held")}
    held = None if "text" in link else link.get("held")
    if held and held == _held(choices.source):
        return rest
    text = link.get("text", examples()[0].text)
    if not held and "text" not in link and _needs_text(link):
        text = _FIRST_RELEASES_EXAMPLE
    if text != choices.source.text or choices.source.upload:
        choices.start(text)
    if not held:
        return rest
    say_lost(
        "This link was made from an uploaded file or a long text, which a link cannot hold. An "
        "example is shown instead. Upload or paste yours again."
    )
    about_text = {"too_long", *(field.name for field in _FIELDS if field.is_about_text)}
    return {
        name: value
        for name, value in rest.items()
        if name not in about_text and not _EDIT.fullmatch(name)
    }


def _follow_edit(edits: Edits, name: str, position: int, value: str) -> None:
    try:
        if name == "heads":
            edits.at(position).heads = _read_heads(value)
        elif name == "tags":
            edits.at(position).tags = _read_tags(value)
        elif name == "align":
            edits.at(position).alignment = _read_alignment(value)
        else:
            edits.at(position).graph_text = value
    except ProbingError as error:
        say_lost(error)


def _link_to(choices: Choices) -> dict[str, str]:
    source = choices.source
    held = _held(source)
    link = {"held": held} if held else {"text": source.text}
    for field in _FIELDS:
        value = getattr(getattr(choices, field.group), field.attribute)
        written = None if value is None else field.write(value)
        if written is not None:
            link[field.name] = written
    link |= _written_edits(source)
    typed = [name for name in link if name.startswith("snt")]
    if "compare" in link:
        typed.append("compare")
    too_long = [name for name in typed if not fits("" if held else source.text, link[name])]
    for name in too_long:
        del link[name]
    if too_long:
        link["too_long"] = ",".join(too_long)
    if link.get("text") == examples()[0].text and not _needs_text(link):
        del link["text"]
    return link


def _needs_text(link: dict[str, str]) -> bool:
    """Return whether the link corrects its sentence or pairs it with another.

    Such a link would be wrong for any other words, so it names even the opening example.
    """
    return any(name == "compare" or _EDIT.fullmatch(name) for name in link)


def _held(source: SourceChoices) -> str | None:
    """Return a mark that stands in the link for an upload or a long text, or else None.

    By the mark, a new visit knows that it lacks the input.
    """
    if source.upload or not fits(source.text):
        return digest([source.upload.name if source.upload else source.text, source.serial])[:8]
    return None


def _written_edits(source: SourceChoices) -> dict[str, str]:
    edited = source.edits.by_position.items()
    written = {
        "heads": {place: _write_heads(each.heads) for place, each in edited},
        "tags": {place: _write_tags(each.tags) for place, each in edited},
        "align": {place: _write_alignment(each.alignment) for place, each in edited},
        "snt": {place: each.graph_text for place, each in edited},
    }
    return {
        name if place == source.position else f"{name}_{place + 1}": value
        for name, values in written.items()
        for place, value in sorted(values.items())
        if value
    }


def _write_heads(corrections: Corrections) -> str:
    return ",".join(
        f"{word + 1}-{0 if head is None else head + 1}-{quote(label, safe=':')}"
        for word, head, label in corrections
    )


def _read_heads(text: str) -> Corrections:
    matches = _each(_ATTACHMENT, text, "word-head-label, such as 4-2-obl")
    return tuple(
        Attachment(int(word) - 1, int(head) - 1 if int(head) else None, unquote(label))
        for word, head, label in (match.groups() for match in matches)
    )


def _write_tags(tags: TagCorrections) -> str:
    return ",".join(f"{word + 1}-{quote(tag, safe='')}" for word, tag in tags)


def _read_tags(text: str) -> TagCorrections:
    matches = _each(_TAGGING, text, "a word and its tag, such as 7-VERB")
    return tuple(Tagging(int(match[1]) - 1, unquote(match[2])) for match in matches)


def _write_alignment(alignment: Alignment) -> str:
    return ",".join("-".join(map(str, (node, *words))) for node, words in alignment.items())


def _read_alignment(text: str) -> Alignment:
    matches = _each(_NODE_WORDS, text, "a node and its words, such as 1-0")
    rows = (tuple(map(int, match[0].split("-"))) for match in matches)
    return {row[0]: row[1:] for row in rows}


def _each(pattern: re.Pattern[str], text: str, expected: str) -> list[re.Match[str]]:
    matches = []
    for part in filter(None, text.split(",")):
        match = pattern.fullmatch(part)
        if not match:
            raise ProbingError(
                f"The link's corrections are left out, since {shorten(part)} is not {expected}."
            )
        matches.append(match)
    return matches
