"""`python -m probing.banks.roster` writes the named corpora's sentence hashes again."""

import sys

from probing.banks.sentence_hashes import write_shipped
from probing.corpus.named import LISTED_CORPORA
from probing.errors import ProbingError

if __name__ == "__main__":
    try:
        print(*map(write_shipped, LISTED_CORPORA), sep="\n")
    except ProbingError as error:
        sys.exit(str(error))
