"""This process's pool of models. Loading one also readies what its first sentence will need."""

import numpy as np

from probing.analysis.sentences import read_sentences
from probing.annotate.parser.shipped import shipped_parser
from probing.encoders.pool import DEFAULT_CARD, WARM_UP, Models
from probing.encoders.protocol import ModelCard


def _warm_up(card: ModelCard) -> None:
    read_sentences(" ".join(WARM_UP))
    if card == DEFAULT_CARD:
        shipped_parser().check_model(card)
        shipped_parser().parse(WARM_UP, np.zeros((card.layers, len(WARM_UP), card.width)))


MODELS = Models(warm_up=_warm_up)
