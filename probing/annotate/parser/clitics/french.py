"""French as PUD has it: `qu' est -ce`, `va -t-il`, `donne -le -moi`, `à lequel`."""

import re
from collections.abc import Sequence

from probing.annotate.parser.clitics.rules import APOSTROPHE, HYPHEN, contraction_table, word_set

_ELIDED = re.compile(rf"(?i)(?:[cçdjlmnst]|(?:jus|lors|puis|quoi)?qu){APOSTROPHE}(?=.)")
_ENCLITIC = re.compile(
    rf"(?i)({HYPHEN}[mtl]{APOSTROPHE})(en|y)$"
    rf"|((?:{HYPHEN}t{HYPHEN}|{HYPHEN}t{APOSTROPHE})(?:ils?|elles?|on))$"
    rf"|({HYPHEN}(?:je|tu|ils?|elles?|on|[nv]ous|ce|[mt]oi|l[ea]|les|lui|leur|en|y|là|ci))$"
)
_ONE_WORD = re.compile(
    r"(?i)(?:celui|celles?|ceux|par|jusque|de)-(?:ci|là)|rendez-vous|garde-à-vous|chez-[mt]oi"
    rf"|(?:aujourd|quelqu|presqu|prud){APOSTROPHE}\w+(?:-unes?|-uns)?".replace("-", HYPHEN)
)
_CONTRACTIONS = contraction_table("""
    au=à+le aux=à+les auquel=à+lequel auxquels=à+lesquels auxquelles=à+lesquelles
    duquel=de+lequel desquels=de+lesquels desquelles=de+lesquelles
""")
_TAKE_AN_OBJECT = word_set("""
    ai as a avons avez ont avoir avait veux veut voulons voulez veulent voudrais bois boit buvons
    buvez boivent boire bu mange manges mangeons mangez mangent manger mangé prends prend prenons
    prenez prennent prendre pris achète achètes achetons achetez achètent acheter acheté fais
    faisons faites font faire faut mets met mettre avec
""")


def cut(pieces: list[str]) -> list[str]:
    host = "".join(pieces)
    if re.fullmatch(f"(?i)c{APOSTROPHE}est-à-dire", host):
        return [host]
    before: list[str] = []
    after: list[str] = []
    elided = _ELIDED.match(host)
    while elided:
        before.append(elided[0])
        host = host[elided.end() :]
        elided = _ELIDED.match(host)
    while not _ONE_WORD.fullmatch(host):
        enclitic = _ENCLITIC.search(host)
        if not enclitic:
            break
        after = [word for word in enclitic.groups() if word] + after
        host = host[: enclitic.start()]
    if before or after or _ONE_WORD.fullmatch(host):
        return [*before, host, *after]
    return pieces


def expand(tokens: Sequence[str], index: int) -> list[str] | None:
    """`du` and `des` are articles after some verbs. Elsewhere the learned weights decide."""
    if tokens[index].lower() in ("du", "des"):
        before = [word.lower() for word in tokens[max(index - 2, 0) : index]]
        unbound = [word for word in before if not re.match(HYPHEN, word)]  # `veux -tu du thé`
        if unbound and unbound[-1] in _TAKE_AN_OBJECT:
            return [tokens[index].lower()]
    return _CONTRACTIONS.get(tokens[index].lower())
