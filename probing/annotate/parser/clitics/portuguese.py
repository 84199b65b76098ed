"""Portuguese as PUD has it: `deu - me`, `dar - te - ei`, `de aquele`."""

import re
from collections.abc import Sequence

from probing.annotate.parser.clitics.rules import HYPHEN, contraction_table, word_set

_PRONOUN = "(?:me|te|se|lhes?|vos|(?:[lnmt]|lh)?[oa]s?|vo)"
_TENSE = "(?:ei|ás|á|emos|eis|ão|ia|ias|íamos|íeis|iam)"  # follows the pronoun in mesoclisis
_WITH_PRONOUNS = re.compile(rf"(?i).+?(?:{HYPHEN}{_PRONOUN}){{1,3}}(?:{HYPHEN}{_TENSE})?")
_LAST_PART = re.compile(rf"(?i)({HYPHEN})({_PRONOUN}|{_TENSE})$")

_AFTER_DE_OR_EM = word_set("""
    o a os as um uma uns umas ele ela eles elas este esta estes estas isto esse essa esses essas
    isso aquele aquela aqueles aquelas aquilo outro outra outros outras
""")
_CONTRACTIONS = {
    **{f"d{word}": ["de", word] for word in _AFTER_DE_OR_EM},
    # PUD never takes `nesse` and `nessa` apart, so the parser learned them whole.
    **{f"n{word}": ["em", word] for word in _AFTER_DE_OR_EM - {"esse", "essa"}},
    **{f"à{word[1:]}": ["a", word] for word in _AFTER_DE_OR_EM if word.startswith("a")},
    **contraction_table("ao=a+o aos=a+os pelo=por+o pela=por+a pelos=por+os pelas=por+as"),
}
_BEFORE_FUR = word_set("o os do dos um seu seus meu meus de")  # `o pelo` is the fur
_BEFORE_GAVE = word_set("tu me lhe lhes nos")  # `tu deste` is `you gave`
# What may follow `nos` as `em os`, although it does not look like a plural noun.
_NUMBERS = re.compile(
    r"quatro|cinco|sete|oito|nove|dez|onze|doze|treze|\w*torze|quinze|dez[ae]\w+|dezoito|vinte"
    r"|trinta|\w+enta|cem|mil|que"
)
_PLURALS_LIKE_VERBS = word_set("últimos próximos mesmos termos extremos ramos mínimos consumos")


def cut(pieces: list[str]) -> list[str]:
    host = "".join(pieces)
    if host.isalpha():
        return [host]
    if not _WITH_PRONOUNS.fullmatch(host):
        return pieces
    after: list[str] = []
    last = _LAST_PART.search(host)
    while last:
        after = [*last.groups(), *after]
        host = host[: last.start()]
        last = _LAST_PART.search(host)
    return [host, *after]


def expand(tokens: Sequence[str], index: int) -> list[str] | None:
    word = tokens[index].lower()
    before = tokens[index - 1].lower() if index else ""
    after = tokens[index + 1] if index + 1 < len(tokens) else ""
    if word in ("pelo", "pelos") and before in _BEFORE_FUR:
        return [word]
    if word in ("deste", "destes") and before in _BEFORE_GAVE:
        return [word]
    if word == "nos" and _may_be_verb(after):
        return [word]
    return _CONTRACTIONS.get(word)


def _may_be_verb(word: str) -> bool:
    """Whether `nos` before this word is the pronoun, since `em os` needs a masculine plural."""
    if not (word.isalpha() and word.islower()) or _NUMBERS.fullmatch(word):
        return False
    if word.endswith("mos"):
        return word not in _PLURALS_LIKE_VERBS
    return not word.endswith("s") or word in ("fez", "quis", "pôs", "dás", "vês")
