"""Store spaCy's abbreviations for each language, since its French takes seconds to load.

python -m tools.parser.abbreviations
"""

import json

from probing.annotate.parser.abbreviations import ABBREVIATIONS_FILE
from probing.corpus.language import ENGLISH, LANGUAGES, Language
from probing.storage import write_whole


def abbreviations_in_spacy(language: Language) -> list[str]:
    from spacy.lang.tokenizer_exceptions import BASE_EXCEPTIONS
    from spacy.util import get_lang_class

    try:
        listed = get_lang_class(language.code).Defaults.tokenizer_exceptions
    except ImportError:  # This is how spaCy says that it does not know the language.
        return []
    # Some entries have spaces in them, as `EE. UU.` has.
    forms = {form for entry in listed for form in entry.split()}
    return sorted(form for form in forms if form.endswith(".") and form not in BASE_EXCEPTIONS)


def main() -> None:
    lists = {one.code: abbreviations_in_spacy(one) for one in LANGUAGES if one != ENGLISH}
    rows = [
        f' "{code}": {json.dumps(forms, ensure_ascii=False)}'
        for code, forms in sorted(lists.items())
        if forms
    ]
    write_whole(ABBREVIATIONS_FILE, "{\n" + ",\n".join(rows) + "\n}\n")


if __name__ == "__main__":
    main()
