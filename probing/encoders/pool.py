"""The models in this process: the default one, and others while there is room."""

import gc
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from probing.encoders.batcher import Batcher
from probing.encoders.checkpoint import DEFAULT_REVISION, MULTILINGUAL_REVISION, Checkpoint
from probing.encoders.downloads import (
    check_loadable,
    memory_needed,
    needs_consent,
    needs_download,
)
from probing.encoders.loading import load_encoder
from probing.encoders.memory import check_memory
from probing.encoders.names import DEFAULT_MODEL, MULTILINGUAL_MODEL, describe, split_name
from probing.encoders.protocol import Encoder, ModelCard, check_was_read_rightly
from probing.errors import ProbingError
from probing.hosting import current_permissions
from probing.private_models import check_public

DEFAULT_CARD = ModelCard(DEFAULT_MODEL, DEFAULT_REVISION, layers=13, width=768)
MULTILINGUAL_CARD = ModelCard(MULTILINGUAL_MODEL, MULTILINGUAL_REVISION, layers=13, width=768)
WARM_UP = ("Owls", "hunt", ".")
# Importing transformers is not thread-safe, and two loads at once would double the peak memory.
_ONE_LOAD_AT_A_TIME = threading.Lock()
_ROOM_BYTES = 1_500_000_000  # on a shared server, beside the models kept; BERT-large fits
_LEAST_BYTES = 100_000_000  # an allowance for a tokenizer and the rest, which also bounds the count
_IN_USE_SECONDS = 60  # how long after a visitor's last sentence their model is safe from others


class Loading:
    """One model, on its way into memory or already there. Any thread may watch it."""

    def __init__(self, card: ModelCard) -> None:
        self.card = card
        self.downloaded: tuple[int, int] | None = None  # bytes done and in all, while downloading
        self.error: str | None = None
        self.ended = threading.Event()
        self.size = max(memory_needed(card), _LEAST_BYTES)
        self.callers = 0  # the threads that are running it now
        self.used: dict[str, float] = {}  # when each recent visitor last asked for it
        self.batcher = Batcher()
        self._encoder: Encoder | None = None

    def encoder(self) -> Encoder:
        self.ended.wait()
        encoder = self._encoder  # It is read once, since another thread may release it.
        if not encoder:
            raise ProbingError(self.error or "The model made way for another. Try again.")
        return encoder

    def release(self) -> None:
        """Let the weights go, whoever still watches this object."""
        self._encoder = None

    def run(self, warm_up: Callable[[ModelCard], None]) -> None:
        try:
            with _ONE_LOAD_AT_A_TIME:
                self._load(warm_up)
        except ProbingError as error:
            self.error = str(error)
        except Exception as error:  # nobody else would see it, on this thread
            self.error = (
                f"Cannot load {self.card.name} ({error!r}). Free some memory and try again."
            )
        finally:
            self.downloaded = None
            self.ended.set()

    def _load(self, warm_up: Callable[[ModelCard], None]) -> None:
        if self.card != DEFAULT_CARD:
            _collect_garbage()  # a model that this one replaces may be held by a cycle of its own
        warm_up(self.card)
        name, revision = self.card.name, self.card.revision
        encoder = load_encoder(name, revision)
        check_was_read_rightly(self.card, encoder.card)
        if encoder.card != self.card:
            raise ProbingError(
                f"These probes were fitted to {name} at revision {revision[:8]}, and this machine "
                f"has revision {encoder.card.revision[:8]}. Restore it, or run a new study."
            )
        check_memory(encoder)
        if not split_name(name)[0] and needs_download(name, revision):
            self._download_weights()
        encoder.fetch()
        encoder.encode([WARM_UP])
        self._encoder = encoder

    def _download_weights(self) -> None:
        from tqdm import tqdm

        loading = self

        class Watched(tqdm):
            def __init__(self, *args: object, **options: object) -> None:
                super().__init__(*args, **options | {"disable": False})

            def update(self, n: float | None = 1) -> None:
                super().update(n)
                if self.unit == "B":  # one bar counts bytes received, and another those written
                    now = int(self.n), int(self.total or 0)
                    loading.downloaded = max(now, loading.downloaded or now)

        Checkpoint(self.card.name, self.card.revision).fetch(Watched)
        self.downloaded = None


class Models:
    """A model makes way for another only when nobody is running it, and when no other visitor has
    just used it. So a class cannot make the server load models in turn: the latecomer is told to
    wait. Elsewhere there is one user, who is never refused and holds one model beside those kept.
    """

    def __init__(
        self, room: int | None = None, warm_up: Callable[[ModelCard], None] = lambda card: None
    ) -> None:
        self._room = room
        self._warm_up = warm_up  # runs before each load, on its thread
        self._held: dict[ModelCard, Loading] = {}  # the least recently used first
        self._kept = {DEFAULT_CARD}
        self._changed = threading.Condition()

    def held(self, card: ModelCard) -> Loading | None:
        return self._held.get(card)

    def cards(self) -> list[ModelCard]:
        return list(self._held)

    def keep(self, card: ModelCard) -> Loading:
        """Load a model that the host asked for, download it if need be, and never let it go."""
        self._kept.add(card)
        return self.start(card, background=False)

    def start(self, card: ModelCard, background: bool = True, agreed: bool = False) -> Loading:
        """Load the model unless it is held. One that failed is tried again.

        On a dashboard, only the default is downloaded unless the visitor has `agreed`.
        """
        self._check_not_private(card)
        with self._changed:
            loading, is_new = self._admit(card, agreed)
        if is_new and background:
            threading.Thread(target=self._run, args=[loading], name="load", daemon=True).start()
        elif is_new:
            self._run(loading)
        return loading

    @contextmanager
    def using(self, card: ModelCard) -> Iterator[Loading]:
        """The model stays in memory within the block. Hold on to nothing of it afterwards."""
        self._check_not_private(card)
        with self._changed:
            loading, is_new = self._admit(card, agreed=False)
            loading.callers += 1
        try:
            if is_new:
                self._run(loading)
            yield loading
        finally:
            with self._changed:
                loading.callers -= 1
                self._changed.notify_all()

    def _check_not_private(self, card: ModelCard) -> None:
        """Refuse a private model, since a visitor's archive can name any model.

        This may ask the hub, so it holds no lock.
        """
        if card not in self._kept:
            check_public(card.name, card.reading.tokenizer)

    def _run(self, loading: Loading) -> None:
        try:
            loading.run(self._warm_up)
        except KeyboardInterrupt:
            loading.error = f"Loading {loading.card.name} was interrupted. Try again."
            raise
        finally:
            with self._changed:
                self._changed.notify_all()

    def _admit(self, card: ModelCard, agreed: bool) -> tuple[Loading, bool]:
        """Return the model's `Loading`, and whether the caller is the one to load it."""
        visitor = current_permissions().visitor
        is_new = False
        loading = self.held(card)
        while not loading or loading.error:
            check_loadable(card)
            if card not in self._kept and needs_consent(card) and not agreed:
                raise ProbingError(
                    f"{describe(card.name)} has to be downloaded first. Choose its study on the "
                    "Sentence page, and agree to that."
                )
            loading = Loading(card)
            is_new = card in self._kept or self._make_room(loading, visitor)
            if is_new:
                break
            self._changed.wait()
            loading = self.held(card)
        now = time.monotonic()
        recent = {who: when for who, when in loading.used.items() if now - when < _IN_USE_SECONDS}
        loading.used = recent | {visitor: now}
        self._held = {key: one for key, one in self._held.items() if key != card} | {card: loading}
        return loading, is_new

    def _make_room(self, wanted: Loading, visitor: str) -> bool:
        """Release other models until the wanted one fits. A model too large may stay alone.

        Return False if a model that must go is still loading or running.
        """
        self._held = {
            card: one for card, one in self._held.items() if card in self._kept or not one.error
        }
        others = [one for card, one in self._held.items() if card not in self._kept]
        room = self._room
        if not room:
            room = _ROOM_BYTES if current_permissions().shared else 0
        excess = sum(one.size for one in others) + min(wanted.size, room) - room
        in_use = [one for one in others if _used_by_another(one, visitor)]
        leaving = []
        for one in others:
            if excess > 0 and one not in in_use:
                leaving.append(one)
                excess -= one.size
        if excess > 0:
            names = ", ".join(describe(one.card.name) for one in in_use)
            raise ProbingError(
                f"The server has no room for {describe(wanted.card.name)} while others are using "
                f"{names}. Choose a model that is in use, or try again in a minute. The host can "
                "keep this one ready (--offer STUDY in a command)."
            )
        if any(one.callers or not one.ended.is_set() for one in leaving):
            return False
        for one in leaving:
            self._held.pop(one.card).release()
        return True


def _used_by_another(loading: Loading, visitor: str) -> bool:
    since = time.monotonic() - _IN_USE_SECONDS
    return any(who != visitor and when > since for who, when in loading.used.items())


def _collect_garbage() -> None:
    """Collect garbage, even among objects that the dashboard has told the collector to skip."""
    frozen = gc.get_freeze_count()
    gc.unfreeze()
    gc.collect()
    if frozen:
        gc.freeze()
