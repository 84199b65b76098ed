"""Scores sentences with minicons. benchmarks/surprisal.py runs this in minicons' own environment.

It reads a list of sentences as JSON, and prints their bits and the processor's seconds.
"""

import json
import math
import sys
import time
from functools import partial

_TRIAL_SENTENCES = 32
_BATCH_SIZES = (2, 8, 32)


def main(model: str, kind: str) -> None:
    import torch
    from minicons.scorer import IncrementalLMScorer, MaskedLMScorer

    torch.set_num_threads(1)
    if kind == "masked":
        score = partial(MaskedLMScorer(model, "cpu").sequence_score, PLL_metric="within_word_l2r")
    else:
        score = partial(IncrementalLMScorer(model, "cpu").sequence_score, bos_token=True)

    def timed(sentences: list[str], batch_size: int) -> tuple[list[float], float]:
        started = time.process_time()
        nats = []
        for start in range(0, len(sentences), batch_size):
            nats += score(
                sentences[start : start + batch_size], reduction=lambda x: -x.sum().item()
            )
        return [value / math.log(2) for value in nats], time.process_time() - started

    sentences = json.load(sys.stdin)
    timed(sentences[:2], 2)
    fastest = min(_BATCH_SIZES, key=lambda size: timed(sentences[:_TRIAL_SENTENCES], size)[1])
    print(json.dumps(timed(sentences, fastest)))


if __name__ == "__main__":
    main(*sys.argv[1:])
