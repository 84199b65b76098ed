"""Which rules each language has. English has its own in `words.py`.

PUD takes no clitic off a Chinese, Hindi or Russian word.
"""

from probing.annotate.parser.clitics import (
    arabic,
    finnish,
    french,
    german,
    korean,
    portuguese,
    spanish,
    turkish,
)
from probing.annotate.parser.clitics.rules import CliticRules
from probing.corpus.language import Language

_RULES = {
    "ar": CliticRules(cut=arabic.cut),
    "de": CliticRules(german.cut, german.expand),
    "es": CliticRules(spanish.cut, spanish.expand),
    "fi": CliticRules(expand=finnish.expand),
    "fr": CliticRules(french.cut, french.expand),
    "ko": CliticRules(cut=korean.cut),
    "pt": CliticRules(portuguese.cut, portuguese.expand),
    "tr": CliticRules(cut=turkish.cut),
}


def rules_of(language: Language) -> CliticRules:
    return _RULES.get(language.code, CliticRules())
