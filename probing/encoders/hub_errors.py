"""The many failures of the hub and of transformers, as one sentence each."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from probing.errors import ProbingError, shorten


@contextmanager
def explained(name: str, part: str, revision: str = "") -> Iterator[None]:
    """Turn any failure within the block into a ProbingError about this part of the model."""
    # Otherwise a model with only .bin weights makes transformers ask the hub to convert it.
    os.environ.setdefault("DISABLE_SAFETENSORS_CONVERSION", "1")
    try:
        yield
    except ProbingError:
        raise
    except Exception as error:
        raise ProbingError(_explanation(name, part, revision, error)) from error


def only_an_adapter(name: str) -> ProbingError:
    return ProbingError(
        f"{name} holds a LoRA or other PEFT adapter, and not a whole model. Load it with peft, "
        "call merge_and_unload(), and give that model, or a folder that you save it to."
    )


def _explanation(name: str, part: str, revision: str, error: BaseException) -> str:
    causes: set[str] = set()
    cause: BaseException | None = error
    status = 0
    while cause is not None:
        causes.update(kind.__name__ for kind in type(cause).__mro__)
        status = status or getattr(getattr(cause, "response", None), "status_code", 0)
        cause = cause.__cause__
    if "trust_remote_code" in str(error):
        return (
            f"{name} needs code of its own, which Parsescope never runs: choose another model, "
            "or compute its vectors yourself and pass them to probing.run_study."
        )
    if "GatedRepoError" in causes:
        return (
            f"{name} is gated: accept its terms on its page at the Hugging Face hub, and log in "
            "with `hf auth login`."
        )
    if "RevisionNotFoundError" in causes:
        return (
            f"{name} has no revision {shorten(revision, 60)}: give a branch, tag or commit from "
            "its page at the Hugging Face hub."
        )
    if status >= 500 or status == 429:
        return (
            f"The Hugging Face hub is down or busy (HTTP {status}), and {name} is not on this "
            "machine: try again later, or give a local folder."
        )
    if causes & {"HfHubHTTPError", "HFValidationError"}:
        return (
            f"The Hugging Face hub did not give the model {shorten(name, 100)}: check the name, "
            "log in with `hf auth login` if it is private, or give a local folder."
        )
    if causes & {"LocalEntryNotFoundError", "OfflineModeIsEnabled", "TransportError"}:
        return (
            f"{name} is not on this machine and the Hugging Face hub cannot be reached: "
            "connect to the network once to download it, or give a local folder."
        )
    detail = (str(error).strip().splitlines() or [type(error).__name__])[0].rstrip(".")
    return f"Cannot load the {part} of {name} ({detail[:200]}): mend it or choose another model."
