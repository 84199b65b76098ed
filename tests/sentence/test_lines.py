"""Lines that are a sentence each stay apart, and a wrapped line is not cut."""

import pytest

from probing.annotate.parser.lines import passages

WORDS = ["The", "old", "man", "the", "boats", "at", "dawn."]
PREFIXES = [" ".join(WORDS[:count]) for count in range(1, 8)]


def passages_of(lines):
    return [" ".join(run for _, run in runs) for runs in passages("\n".join(lines))]


@pytest.mark.parametrize(
    "lines",
    [
        PREFIXES,
        PREFIXES[::-1],
        PREFIXES[3:5],
        [line.lower() for line in PREFIXES],
        ["we saw the", "we saw the owl", "owls hunt and", "owls hunt and sleep."],
        ["When it rained", "When it rained,", "When it rained, we left."],
        ["猫", "猫吃", "猫吃鱼。"],
        ["What are you looking at", "Who did you talk to"],
        ["Come in", "Please sit", "Thank you"],
    ],
)
def test_each_line_is_a_sentence(lines):
    assert passages_of(lines) == lines


@pytest.mark.parametrize(
    "lines",
    [
        ["The story was in", "The Times"],
        ["We flew to", "Paris and then to", "Rome."],
        ["The owl hunts the", "mice that live in the", "barn at night."],
        ["I saw", "a", "apple tree."],
        ["> The owl hunts the", "> mice that live in", "> the barn."],
    ],
)
def test_a_wrapped_line_is_not_cut(lines):
    assert passages_of(lines) == [" ".join(lines)]
