"""What this visitor may do. Once this is imported, the engine asks here too."""

import json
from dataclasses import replace
from weakref import WeakKeyDictionary

import streamlit as st
from streamlit import runtime
from streamlit.runtime.scriptrunner import ScriptRunContext, get_script_run_ctx
from streamlit.url_util import get_hostname

from pages.widgets.gate import CALLER_HEADER, GATE, Caller
from pages.widgets.messages import literal
from probing.hosting import (
    RIGHTS,
    WHAT_IT_ALLOWS,
    Permissions,
    Right,
    permissions_at,
    refusal,
    take_permissions_from,
)
from probing.storage import digest

# Streamlit forgets a connection's headers when it drops, though a run may still be going on.
_last_callers: WeakKeyDictionary[object, Caller] = WeakKeyDictionary()


def permissions() -> Permissions:
    """Return what the visitor of this script run may do."""
    context = get_script_run_ctx(suppress_warning=True)
    if not context and not runtime.exists():
        return Permissions()
    server = server_permissions()
    if not context:  # This thread of the server's works for nobody in particular.
        return server
    caller = _caller(context)
    if caller.is_host and not server.shared:
        return server
    return replace(server, shared=True, visitor=caller.ids[0], aliases=tuple(caller.ids[1:]))


def server_permissions() -> Permissions:
    """Return what the server's own settings allow, whoever is calling."""
    return permissions_at(*_own_names())


def allowed(right: Right) -> bool:
    """Return whether the visitor has this right. If they do not, say so on the page."""
    may = permissions().may(right)
    if not may:
        st.info(literal(refusal(right)), icon=":material/lock:")
    return may


def show_what_is_off() -> None:
    visitor = permissions()
    off = [right for right in RIGHTS if not visitor.may(right)]
    if off:
        with st.expander("This is a shared server, so some things are off", icon=":material/lock:"):
            rows = [f"| {WHAT_IT_ALLOWS[right]} | `--allow {right}` |" for right in off]
            st.markdown("\n".join(["| Visitors cannot | Turned on by |", "| --- | --- |", *rows]))
            st.caption(
                "The host gives these to `probing app`. To study your own corpus without them, "
                "run Parsescope on your own machine."
            )


def show_way_in_for_host() -> None:
    """On a private server, a host who comes through a tunnel is taken for a visitor."""
    if permissions().shared and not server_permissions().shared:
        st.info(
            "You are a visitor here. If you started this server, open the host's link that it "
            "printed in the terminal.",
            icon=":material/key:",
        )


def _own_names() -> list[str | None]:
    """Return the server's address, then every name under which a browser may open it.

    A proxy needs one of those names.
    """
    option = st.get_option
    origins = option("server.corsAllowedOrigins") if option("server.enableCORS") else ["*"]
    return [
        option("server.address"),
        option("browser.serverAddress"),
        *(option("server.allowedHosts") or ["*"]),
        *map(get_hostname, origins),
    ]


def _caller(context: ScriptRunContext) -> Caller:
    """Return the caller that the gate named. One whom it has not named is a visitor."""
    unnamed = Caller(is_host=GATE.lock is None, ids=[digest(context.session_id)])
    if GATE.lock is None:
        return unnamed
    named = st.context.headers.get(CALLER_HEADER)
    if named:
        _last_callers[context.session_state] = Caller(*json.loads(named))
    return _last_callers.get(context.session_state, unnamed)


take_permissions_from(permissions)
