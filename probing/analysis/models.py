"""The models in this process: the default one with its parser, and at most one other."""

import gc
import threading
from contextlib import suppress

from probing.analysis.downloads import WEIGHTS, check_loadable, needs_download
from probing.analysis.sentences import read_sentences
from probing.annotate.parser.reference import ReferenceParser
from probing.encoders.checkpoint import DEFAULT_MODEL, DEFAULT_REVISION
from probing.encoders.loading import load_encoder
from probing.encoders.names import split_name
from probing.encoders.protocol import Encoder, ModelCard
from probing.errors import ProbingError

DEFAULT_CARD = ModelCard(DEFAULT_MODEL, DEFAULT_REVISION, layers=13, width=768)
_WARM_UP = ("Owls", "hunt", ".")
# Importing transformers is not thread-safe, and two loads at once would double the peak memory.
_ONE_LOAD_AT_A_TIME = threading.Lock()


class Loading:
    """One model, on its way into memory or already there. Any thread may watch it."""

    def __init__(self, card: ModelCard) -> None:
        self.card = card
        self.downloaded: tuple[int, int] | None = None  # bytes done and in all, while downloading
        self.error: str | None = None
        self.ended = threading.Event()
        self._encoder: Encoder | None = None
        self._parser: ReferenceParser | None = None

    def encoder(self) -> Encoder:
        self.ended.wait()
        if self.error or not self._encoder:
            raise ProbingError(self.error)
        return self._encoder

    def parser(self) -> ReferenceParser:
        """Only the default model has one."""
        self.encoder()
        assert self._parser
        return self._parser

    def run(self) -> None:
        try:
            with _ONE_LOAD_AT_A_TIME:
                self._load()
        except ProbingError as error:
            self.error = str(error)
        except Exception as error:  # nobody else would see it, on this thread
            self.error = (
                f"Cannot load {self.card.name} ({error!r}). Free some memory and try again."
            )
        finally:
            self.downloaded = None
            self.ended.set()

    def _load(self) -> None:
        if self.card != DEFAULT_CARD:
            gc.collect()  # the model that this one replaces may be held by a cycle of its own
        read_sentences(" ".join(_WARM_UP))
        name, revision = self.card.name, self.card.revision
        encoder = load_encoder(name, revision)
        if encoder.card != self.card:
            raise ProbingError(
                f"These probes were fitted to {name} at revision {revision[:8]}, and this machine "
                f"has revision {encoder.card.revision[:8]}. Restore it, or run a new study."
            )
        if not split_name(name)[0] and needs_download(self.card):
            self._download_weights()
        encoder.fetch()
        vectors = encoder.encode([_WARM_UP])[0]
        if self.card == DEFAULT_CARD:
            self._parser = ReferenceParser.load()
            self._parser.check_model(self.card)
            self._parser.parse(_WARM_UP, vectors)
        self._encoder = encoder

    def _download_weights(self) -> None:
        from huggingface_hub import hf_hub_download
        from tqdm import tqdm

        loading = self

        class Watched(tqdm):
            def __init__(self, *args: object, **options: object) -> None:
                super().__init__(*args, **options | {"disable": False})

            def update(self, n: float | None = 1) -> None:
                super().update(n)
                loading.downloaded = (int(self.n), int(self.total or 0))

        # If the weights have another name or cannot be had, `fetch` finds them or says why.
        with suppress(Exception):
            hf_hub_download(
                self.card.name, WEIGHTS, revision=self.card.revision, tqdm_class=Watched
            )
        self.downloaded = None


class Models:
    def __init__(self) -> None:
        self._held: dict[bool, Loading] = {}  # by whether it is the default
        self._lock = threading.Lock()

    def held(self, card: ModelCard) -> Loading | None:
        loading = self._held.get(card == DEFAULT_CARD)
        return loading if loading and loading.card == card else None

    def start(self, card: ModelCard, background: bool = True) -> Loading:
        """Load the model unless it is held. One that failed is tried again."""
        check_loadable(card)
        with self._lock:
            if (loading := self.held(card)) and not loading.error:
                return loading
            loading = self._held[card == DEFAULT_CARD] = Loading(card)
        if background:
            threading.Thread(target=loading.run, name="load-model", daemon=True).start()
            return loading
        try:
            loading.run()
        except KeyboardInterrupt:
            loading.error = f"Loading {card.name} was interrupted. Try again."
            raise
        return loading


MODELS = Models()
