"""ELMo (Peters et al. 2018), from its options and HDF5 weights.

    characters -> convolutions -> highways -> projection        layer 0, twice side by side
               -> two LSTM layers in each direction             layers 1 and 2

Each sentence starts from a zero state. The original carries state from one sentence to the next,
which would make a sentence's vectors depend on what was read before it.
"""

import json
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
import torch
from torch.nn.utils.rnn import pad_sequence

from probing.encoders.protocol import ModelCard, Words
from probing.errors import ProbingError, shorten
from probing.storage import digest, file_sha256

# Character ids beyond the 256 bytes.
_SENTENCE_START, _SENTENCE_END, _WORD_START, _WORD_END, _PADDING = range(256, 261)
_SENTENCES_PER_BATCH = 32


class Elmo:
    def __init__(self, source: str, characters_only: bool, device: str = "cpu") -> None:
        """`source` is the weights file, or a folder that holds it; the options lie beside it."""
        self._file, options_file = _find_files(Path(source))
        self._characters_only = characters_only
        self._device = device
        try:
            options = json.loads(options_file.read_bytes())
            self._cnn, self._lstm = options["char_cnn"], options["lstm"]
            width, depth = self._lstm["projection_dim"], self._lstm["n_layers"]
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise ProbingError(
                f"{options_file} is missing, or is not ELMo's options. Put the options file that "
                "came with the weights beside them."
            ) from error
        revision = digest([file_sha256(self._file), options])
        self.card = ModelCard(f"elmo:{source}", revision, depth + 1, 2 * width)
        if characters_only:
            self.card = ModelCard(f"elmo0:{source}", f"{revision}+elmo0", 1, width)

    def refusal(self, words: Words) -> str | None:
        return None

    def fetch(self) -> None:
        _ = self._weights

    def encode(self, sentences: Sequence[Words]) -> list[np.ndarray]:
        vectors = []
        try:
            for start in range(0, len(sentences), _SENTENCES_PER_BATCH):
                vectors += self._encode_batch(sentences[start : start + _SENTENCES_PER_BATCH])
        except KeyError as error:
            raise ProbingError(
                f"{self._file} and its options lack {error}. Give the two files of one ELMo."
            ) from error
        return vectors

    @cached_property
    def _weights(self) -> dict[str, torch.Tensor]:
        try:
            import h5py
        except ImportError as error:
            raise ProbingError(
                "ELMo needs h5py. Install it with `pip install h5py`, which is Parsescope's "
                "extra `elmo`."
            ) from error
        names: list[str] = []
        try:
            with h5py.File(self._file) as file:
                file.visit(names.append)
                arrays = {
                    name: file[name][...] for name in names if isinstance(file[name], h5py.Dataset)
                }
        except OSError as error:
            raise ProbingError(f"{self._file} is damaged. Download it again.") from error
        return {
            name: torch.from_numpy(array).float().to(self._device) for name, array in arrays.items()
        }

    def _encode_batch(self, sentences: Sequence[Words]) -> list[np.ndarray]:
        spelled = [_spelled(words) for words in sentences]
        types = {word: None for sentence in spelled for word in sentence}
        table = dict(zip(types, self._from_characters(list(types)), strict=True))
        tokens = [torch.stack([table[word] for word in sentence]) for sentence in spelled]
        if self._characters_only:
            return [rows[None, 1:-1].cpu().numpy() for rows in tokens]
        forward = self._read(0, pad_sequence(tokens))
        backward = self._read(1, pad_sequence([rows.flip(0) for rows in tokens]))
        vectors = []
        for place, rows in enumerate(tokens):
            inside = (slice(None), slice(1, len(rows) - 1), place)
            vectors.append(torch.cat([forward[inside], backward[inside].flip(1)], 2).cpu().numpy())
        return vectors

    def _from_characters(self, words: list[tuple[int, ...]]) -> torch.Tensor:
        weights = self._weights
        longest = self._cnn["max_characters_per_token"]
        marked = ([_WORD_START, *word[: longest - 2], _WORD_END] for word in words)
        ids = torch.tensor([word + [_PADDING] * (longest - len(word)) for word in marked])
        characters = weights["char_embed"][ids.to(self._device)].mT
        features = []
        for number in range(len(self._cnn["filters"])):
            kernel = weights[f"CNN/W_cnn_{number}"][0].permute(2, 1, 0)
            bias = weights[f"CNN/b_cnn_{number}"]
            features.append(torch.conv1d(characters, kernel, bias).amax(dim=2))
        activation = torch.tanh if self._cnn["activation"] == "tanh" else torch.relu
        hidden = activation(torch.cat(features, dim=1))
        for number in range(self._cnn["n_highway"]):
            highway = f"CNN_high_{number}"
            gate = hidden @ weights[f"{highway}/W_carry"] + weights[f"{highway}/b_carry"]
            change = hidden @ weights[f"{highway}/W_transform"] + weights[f"{highway}/b_transform"]
            hidden = torch.lerp(hidden, change.relu(), gate.sigmoid())
        return hidden @ weights["CNN_proj/W_proj"] + weights["CNN_proj/b_proj"]

    def _read(self, direction: int, inputs: torch.Tensor) -> torch.Tensor:
        """Run one direction's LSTM layers over (word, sentence, width) inputs.

        The result is (layer, word, sentence, width), and its layer 0 is the inputs.
        """
        layers = [inputs]
        for depth in range(self._lstm["n_layers"]):
            outputs = self._cell(f"RNN_{direction}/RNN/MultiRNNCell/Cell{depth}", layers[-1])
            skips = depth > 0 and self._lstm.get("use_skip_connections")
            layers.append(outputs + layers[-1] if skips else outputs)
        return torch.stack(layers)

    def _cell(self, name: str, inputs: torch.Tensor) -> torch.Tensor:
        """TensorFlow's LSTM with a projection: it clips, and adds 1 to the forget gate."""
        matrix, bias, projection = (
            self._weights[f"{name}/LSTMCell/{part}"] for part in ("W_0", "B", "W_P_0")
        )
        of_input, of_output = matrix.split(inputs.shape[2])
        cell_limit = self._lstm.get("cell_clip") or np.inf
        limit = self._lstm.get("proj_clip") or np.inf
        cell = inputs.new_zeros(inputs.shape[1], len(projection))
        outputs = [torch.zeros_like(inputs[0])]
        for offered in inputs @ of_input + bias:
            admit, new, forget, emit = (offered + outputs[-1] @ of_output).chunk(4, dim=1)
            cell = (forget + 1).sigmoid() * cell + admit.sigmoid() * new.tanh()
            cell = cell.clamp(-cell_limit, cell_limit)
            outputs.append(((emit.sigmoid() * cell.tanh()) @ projection).clamp(-limit, limit))
        return torch.stack(outputs[1:])


def _spelled(words: Words) -> list[tuple[int, ...]]:
    """Return each word's bytes, between the marks for the sentence's start and end."""
    word_bytes = [tuple(word.encode(errors="ignore")) for word in words]
    return [(_SENTENCE_START,), *word_bytes, (_SENTENCE_END,)]


def _find_files(source: Path) -> tuple[Path, Path]:
    found = [source] if source.is_file() else sorted(source.glob("*weights.hdf5"))
    if len(found) != 1:
        raise ProbingError(
            f"{shorten(str(source), 200)} is not ELMo's weights. Give the file "
            "elmo_..._weights.hdf5, with elmo_..._options.json beside it."
        )
    named = found[0].with_name(found[0].name.removesuffix("weights.hdf5") + "options.json")
    return found[0], named if named.exists() else named.with_name("options.json")
