"""Doing a visitor's heavy work in their turn, and saying so when the server is busy or full."""

import sys
import time
from collections.abc import Callable
from functools import lru_cache
from typing import TypeVar

import streamlit as st

from pages.widgets.messages import literal
from probing.findings.wording import counted
from probing.server.line import LINE, ServerFull

T = TypeVar("T")


def in_turn(work: Callable[[], T], key: str) -> T | None:
    """Return what `work` returns, once the visitor's turn has come.

    On a full server, say so, offer to try again and return None. `key` tells apart two requests on
    one page. Load any model first, since a turn that waits for one holds up the line.
    """
    notice = st.empty()

    def show_place(ahead: int) -> None:
        others = counted(ahead, "other sentence")
        notice.info(f"The server is busy. Waiting for the model, behind {others}…", icon="spinner")

    try:
        with LINE.turn(show_place):
            result = work()
    except ServerFull as full:
        _tell_host(int(time.monotonic() // 60))
        with notice.container():
            st.warning(literal(full), icon=":material/hourglass_top:")
            st.button("Try again", f"try_again_{key}", type="primary", icon=":material/refresh:")
        return None
    except Exception:
        notice.empty()
        raise
    notice.empty()
    return result


@lru_cache(maxsize=1)  # so that it is said once a minute
def _tell_host(minute: int) -> None:
    print(
        "  The server is full, and asks some visitors to try again. Let students share a browser, "
        "or use a faster machine.",
        file=sys.stderr,
        flush=True,
    )
