"""The checks of "MIL" and "What each kind of word holds"."""

from itertools import permutations
from typing import NamedTuple

from probing.findings.points import paired, pairs_among
from tests.results_doc.doc import checks, decimal, spelled
from tests.results_doc.samples import BIO_MIG, CRAFT_MIG, EWT_1000, EWT_MIG, PRINCE_MIG, repeats

MIL_LAYER = 12
RANDOM = "random-words"
ARC_LENGTHS = ["arc_length=1", "arc_length=2", "arc_length=3-5", "arc_length=6+"]


def members(sample, recipe, family):
    return sample.rows(f"nodes_in_{family}", recipe, group=None)["group"].tolist()


def highest_first(points):
    return dict(sorted(points.items(), key=lambda item: -item[1].value))


class Losses(NamedTuple):
    """The MIL of one family of groups."""

    cells: list  # the budget, the groups, and random words
    above: dict  # the groups that each group is measurably above, if there are any
    above_random: list


def losses(sample, recipe, family):
    def loss(group, control=""):
        return sample.mean("mil", recipe, layer=MIL_LAYER, group=group, control=control)

    groups = highest_first({name: loss(name) for name in members(sample, recipe, family)})
    random = loss(family, RANDOM)
    comparisons = pairs_among(len(groups) + 1)
    above = {}
    for first, second in permutations(groups, 2):
        if paired(groups[first], groups[second], comparisons).low > 0:
            above.setdefault(first, set()).add(second)
    cells = [
        f"{sample.value('budget', recipe, group=family):,.0f}",
        ", ".join(f"{name} {decimal(point.value)}" for name, point in groups.items()),
        decimal(random.value),
    ]
    above_random = [name for name in groups if paired(groups[name], random, comparisons).low > 0]
    return Losses(cells, above, above_random)


@checks("MIL")
def table_under_relative(doc):
    def row(title, sample, family, in_words, above):
        found = losses(sample, "relative", family)
        assert found.above == above, title
        assert found.above_random == [], title
        return [title, *found.cells, in_words]

    doc.says(f"BERT-base's layer {MIL_LAYER}")
    doc.table(
        "Graph | Budget | `relative` | `random-words` | What differs",
        [
            row(
                "EWT tags",
                EWT_MIG,
                "tags",
                "IN is highest; DT is above NNP and NNS; JJ is above NNS",
                {"IN": {"DT", "JJ", "NNP", "NNS"}, "DT": {"NNP", "NNS"}, "JJ": {"NNS"}},
            ),
            row(
                "EWT relations",
                EWT_MIG,
                "relations",
                "compound is lowest; obl+nmod is above det and nsubj; case is above det",
                {
                    "obl+nmod": {"det", "nsubj", "compound"},
                    "case": {"det", "compound"},
                    "det": {"compound"},
                    "nsubj": {"compound"},
                },
            ),
            row(
                "Little Prince AMR",
                PRINCE_MIG,
                "relations",
                "All three",
                {"general": {"arg", "op"}, "arg": {"op"}},
            ),
            row("Bio AMR", BIO_MIG, "relations", "None", {}),
            row(
                "CRAFT phrases",
                CRAFT_MIG,
                "relations",
                "S is below NP, VP and PP",
                {"NP": {"S"}, "VP": {"S"}, "PP": {"S"}},
            ),
        ],
    )


@checks("MIL")
def table_under_paper(doc):
    def row(title, sample, family):
        found = losses(sample, "paper", family)
        assert found.above == {}, title
        return [title, *found.cells, ", ".join(found.above_random) or "None"]

    doc.table(
        "Graph | Budget | `paper` | `random-words` | Above random words",
        [
            row("EWT tags", EWT_1000, "tags"),
            row("EWT relations", EWT_1000, "relations"),
            row("Bio AMR", BIO_MIG, "relations"),
        ],
    )


class Shares:
    """A sample's `mig_share`, at the layer where all words hold most. Their group is ""."""

    def __init__(self, sample):
        self.sample = sample
        self.layer = sample.peak("mig_share", "relative").x
        rows = sample.rows("mig_share", "relative", layer=self.layer, group=None)
        self.groups = [group for group in rows["group"].unique() if group]

    def own(self, group=""):
        return self.sample.mean("mig_share", "relative", layer=self.layer, group=group)

    def of_tags(self, group=""):
        return self.sample.mean("mig_share", "relative", control="tag-window", group=group)

    def cell(self, group=""):
        text = decimal(self.own(group).value)
        if self.sample.study.corpus.graph == "amr":
            return text
        return f"{text} ({decimal(self.of_tags(group).value)})"

    def ranked(self, family):
        points = {name: self.own(name) for name in members(self.sample, "relative", family)}
        return [f"{name} {self.cell(name)}" for name in highest_first(points)]

    def row(self, title, family):
        by_length = ", ".join(decimal(self.own(length).value) for length in ARC_LENGTHS)
        return [f"{title} ({self.layer})", self.cell(), ", ".join(self.ranked(family)), by_length]

    def sides(self, rival_of):
        """Return the groups that are measurably above their rival, and those that are below."""
        gaps = {
            group: paired(self.own(group), rival_of(group), len(self.groups))
            for group in self.groups
        }
        above = {group for group, gap in gaps.items() if gap.low > 0}
        return above, {group for group, gap in gaps.items() if gap.high < 0}


@checks("What each kind of word holds")
def table_of_shares(doc):
    ewt, prince, bio, craft = map(Shares, (EWT_MIG, PRINCE_MIG, BIO_MIG, CRAFT_MIG))
    most, *_, least = craft.ranked("relations")
    doc.table(
        "Graph (layer) | All words | Groups | Head 1, 2, 3 to 5, and 6 or more away",
        [
            ewt.row("EWT tags", "tags"),
            [f"EWT relations ({ewt.layer})", "", ", ".join(ewt.ranked("relations")), ""],
            prince.row("Little Prince AMR", "relations"),
            bio.row("Bio AMR", "relations"),
            [f"CRAFT phrases ({craft.layer})", craft.cell(), f"From {most} down to {least}", ""],
        ],
    )
    usual = repeats(ewt.own(), prince.own(), bio.own())
    doc.says(f"{spelled(usual)} repeats … {spelled(repeats(craft.own()))} on CRAFT")


@checks("What each kind of word holds")
def groups_that_stand_out(doc):
    ewt, craft = Shares(EWT_MIG), Shares(CRAFT_MIG)
    above, below = ewt.sides(lambda group: ewt.own())
    assert above == {"IN", "DT", "case", "det", "arc_length=1"}
    assert below == {"NNP", "compound", "nsubj", "arc_length=6+"}
    assert ewt.sides(ewt.of_tags)[0] == set()
    assert craft.sides(craft.of_tags)[0] == {"S"}
