"""What this visitor may do. Once this is imported, the engine asks here too."""

from dataclasses import replace

import streamlit as st
from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.url_util import get_hostname

from pages.widgets.messages import literal
from probing.hosting import (
    RIGHTS,
    WHAT_IT_ALLOWS,
    Permissions,
    Right,
    came_by_proxy,
    permissions_at,
    refusal,
    take_permissions_from,
)
from probing.storage import digest

_COOKIE = "parsescope_visitor"
_COOKIE_SECONDS = 180 * 24 * 3600


def permissions() -> Permissions:
    names = _own_names()
    if not get_script_run_ctx(suppress_warning=True):
        # A thread of the server's that works for nobody in particular, or no server at all.
        return permissions_at(*names) if runtime.exists() else Permissions()
    if isinstance(caller := st.context.ip_address, str):
        names.append(caller)
    found = permissions_at(*names)
    if found.shared or came_by_proxy(st.context.headers):
        return replace(found, shared=True, visitor=digest(_secret()))
    return found


def allowed(right: Right) -> bool:
    """If not, it says so on the page."""
    if not (may := permissions().may(right)):
        st.info(literal(refusal(right)), icon=":material/lock:")
    return may


def show_what_is_off() -> None:
    visitor = permissions()
    if off := [right for right in RIGHTS if not visitor.may(right)]:
        with st.expander("This is a shared server, so some things are off", icon=":material/lock:"):
            rows = [f"| {WHAT_IT_ALLOWS[right]} | `--allow {right}` |" for right in off]
            st.markdown("\n".join(["| Visitors cannot | Turned on by |", "| --- | --- |", *rows]))
            st.caption(
                "The host gives these to `probing app --shared`. To study your own corpus "
                "without them, run Parsescope on your own machine."
            )


def remember_visitor() -> None:
    """By a cookie, so that their studies are still theirs after a reload."""
    visitor = permissions()
    if visitor.shared and visitor.may("studies") and _COOKIE not in st.context.cookies:
        cookie = f"{_COOKIE}={_secret()}; path=/; max-age={_COOKIE_SECONDS}; samesite=lax"
        st.html(f'<script>document.cookie = "{cookie}"</script>', unsafe_allow_javascript=True)


def _own_names() -> list[str | None]:
    """Its address, then every name under which a browser may open it. A proxy needs one of them."""
    option = st.get_option
    origins = option("server.corsAllowedOrigins") if option("server.enableCORS") else ["*"]
    return [
        option("server.address"),
        option("browser.serverAddress"),
        *(option("server.allowedHosts") or ["*"]),
        *map(get_hostname, origins),
    ]


def _secret() -> str:
    context = get_script_run_ctx()
    assert context
    return dict(st.context.cookies).get(_COOKIE) or digest(context.session_id)


take_permissions_from(permissions)
