"""Store the hashes of the named corpora's sentences: python -m tools.sentence_hashes"""

import json
import sys
from pathlib import Path

from safetensors.numpy import save

from probing.corpus.named import LISTED_CORPORA, parts_of
from probing.errors import ProbingError
from probing.storage import write_whole
from probing.study.source import load_corpus
from probing.study.trained_on import ARRAYS, SHIPPED, SentenceHashes


def write_shipped(name: str) -> Path:
    corpus = load_corpus(name)
    hashes = SentenceHashes.of(corpus)
    path = SHIPPED / f"{name}.safetensors"
    about = {"version": 1, "fingerprint": corpus.fingerprint, "files": hashes.file_names}
    parts = parts_of(name).values()
    if parts:
        about["parts"] = [load_corpus(part).fingerprint for part in parts]
    arrays = {field: getattr(hashes, field) for field in ARRAYS}
    write_whole(path, save(arrays, {"roster": json.dumps(about)}))
    return path


if __name__ == "__main__":
    try:
        print(*map(write_shipped, LISTED_CORPORA), sep="\n")
    except ProbingError as error:
        sys.exit(str(error))
