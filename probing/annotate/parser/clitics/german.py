"""German as PUD has it: `geht 's`, `für das`."""

import re
from collections.abc import Sequence

from probing.annotate.parser.clitics.rules import APOSTROPHE, contraction_table, word_set
from probing.annotate.parser.frequencies import per_million

_ENCLITIC = re.compile(rf"(?i)(\w+)({APOSTROPHE}(?:s|n|ne|nen|nem|ner|m))")
# With a capital, only these and verbs are taken for a host, since `Peter's` is a genitive.
_HOSTS = word_set("""
    geht gibt gab ging ist war wär wäre wird hat hab habe hast kann darf soll muss mach macht nimm
    gib lass sag tu tut klappt schmeckt stimmt passt läuft regnet schneit gefällt steht sieht reicht
    bleibt kommt klingt versuch probier ich du er sie wir ihr man mir dir wenn ob wie wo wer weil so
    auf für durch um über unter hinter vor an in
""")
_WITHOUT_APOSTROPHE = re.compile(
    "(?i)(geht|gibt|gab|ging|wird|hat|hab|wär|mach|klappt|schmeckt|stimmt|läuft|sieht|wenn)(s)"
)
_CONTRACTIONS = contraction_table("""
    im=in+dem ins=in+das ans=an+das beim=bei+dem vom=von+dem zum=zu+dem zur=zu+der aufs=auf+das
    aufm=auf+dem ausm=aus+dem außerm=außer+dem durchs=durch+das fürs=für+das gegens=gegen+das
    ums=um+das vors=vor+das vorm=vor+dem übers=über+das überm=über+dem übern=über+den
    unters=unter+das unterm=unter+dem untern=unter+den hinters=hinter+das hinterm=hinter+dem
    am=an+dem
""")


def cut(pieces: list[str]) -> list[str]:
    written = "".join(pieces)
    if re.sub(APOSTROPHE, "", written).lower() in _CONTRACTIONS:  # `für's` is `fürs`
        return [written]
    found = _ENCLITIC.fullmatch(written) or _WITHOUT_APOSTROPHE.fullmatch(written)
    if found and (found[1].islower() or _is_host(found[1].lower())):
        return list(found.groups())
    return pieces


def _is_host(word: str) -> bool:
    """Whether it is listed, or a verb such as `schaffst`, whose infinitive is a common word."""
    infinitive = re.sub("s?t$", "en", word)
    return word in _HOSTS or (infinitive != word and per_million(infinitive, "de") > 0)


def expand(tokens: Sequence[str], index: int) -> list[str] | None:
    return _CONTRACTIONS.get(re.sub(APOSTROPHE, "", tokens[index]).lower())
