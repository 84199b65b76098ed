"""The studies whose probes can read a bank, the most fitting first."""

from probing.analysis.probes import studies_of
from probing.banks.bank import Bank
from probing.corpus.named import NAMED_CORPORA
from probing.errors import ProbingError
from probing.study.store import Study


def studies_for_bank(bank: Bank) -> list[Study]:
    """Those of the bank's own corpus come first, and then those of its language."""

    def distance(study: Study) -> tuple[bool, bool]:
        corpus = study.corpus
        shares_a_file = set(bank.checksums.values()) & set(corpus.checksums.values())
        own = corpus.fingerprint == bank.fingerprint or shares_a_file
        return not own, bank.language not in (corpus.language, "und")

    if not (studies := studies_of(bank.kind)):
        raise ProbingError(f"No study has {bank.kind} probes. Run one on the Your study page.")
    return sorted(studies, key=distance)


def studies_of_named(name: str) -> list[Study]:
    return [study for study in studies_of(NAMED_CORPORA[name].kind) if study.corpus.name == name]
