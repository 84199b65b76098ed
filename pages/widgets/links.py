"""One rule for every page: a link is restored, or the page says what could not be.

Controls are not given `bind="query-params"`. That drops an unknown value without a word, and strips
the page's address as the visitor leaves it, so that Back returns to the defaults.
"""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, TypeVar

import streamlit as st

from pages.widgets.components import component
from pages.widgets.messages import literal
from pages.widgets.state import wired
from probing.errors import shorten
from probing.folders import APP_ROOT

T = TypeVar("T")

_CHECKED = "link_checked"


def say_lost(message: object) -> None:
    """Say what could not be restored from a link.

    The message stays until it is closed: a link may load slowly, or in a tab that is out of sight.
    """
    st.toast(literal(message), icon=":material/link_off:", duration="infinite")


def go_to(page: str, link: Mapping[str, str]) -> None:
    """Have the browser open another page, such as `sentence`, as a click on a link would.

    `st.switch_page` first writes the new page's fields into this page's address, and Back would
    then return to that. Unlike it, this does not end the run.
    """
    st.html("<style>.st-key-link_to_follow { display: none }</style>")
    with st.container(key="link_to_follow"):
        st.page_link(APP_ROOT / "pages" / f"{page}.py", query_params=dict(link))
        component("follow_link.js")(key="follow_link")


def offered(name: str, asked: T | None, options: Collection[T], key: str = "") -> T | None:
    """Return `asked` if it is among the options. Otherwise say so, and return None.

    A choice that the widget `key` held goes quietly: the visitor's own click took it away.
    """
    if asked is None or asked in options:
        return asked
    held = st.session_state.get(key) if key else None
    if asked not in (held if isinstance(held, list) else [held]):
        _say_missing(name, asked)
    return None


def check_link(link: Mapping[str, str], restored: Mapping[str, str]) -> None:
    """Report each parameter of `link` that differs in `restored`, which the page made of it.

    This is for a page that writes its whole address itself.
    """
    st.session_state[_CHECKED] = True
    for name, value in link.items():
        if value and value != restored.get(name):
            _say_missing(name, value)


def check_rest_of_link() -> None:
    """After a visit's first page, report the parameters for which the page had no control."""
    if _CHECKED not in st.session_state:
        link = st.query_params.to_dict()
        check_link(link, {name: link[name] for name in link if name in st.session_state})


def keep_rest_of_link() -> None:
    """Report no unused parameter, since those of the page's other view wait in the address."""
    st.session_state[_CHECKED] = True


def linked(
    name: str, options: Sequence[str], default: str, alone: bool = False
) -> tuple[str, dict[str, Any]]:
    """Return the value of the URL's parameter `name`, and the options that tie a widget to it.

    `alone` is for a choice, such as a tab, after which the other parameters mean nothing.
    """

    def change(value: str) -> None:
        if alone:
            st.query_params.from_dict({name: value} if value != default else {})
        else:
            _write(name, [value] if value != default else [])

    value = next(reversed(_read(name, options)), default)
    return value, wired(name, value, change)


def linked_menu(label: str, name: str, options: Sequence[str], first: int = 0, **look: Any) -> str:
    value, wiring = linked(name, options, options[first])
    st.selectbox(label, options, options.index(value), **wiring, **look)
    return value


def linked_list(label: str, name: str, options: Sequence[str], **look: Any) -> list[str]:
    values = _read(name, options)
    wiring = wired(name, values, lambda chosen: _write(name, chosen))
    st.multiselect(label, options, values, select_all=False, **wiring, **look)
    return values


def linked_toggle(label: str, name: str, default: bool = False, **look: Any) -> bool:
    other = "false" if default else "true"
    is_on = default != (other in _read(name, ("true", "false")))
    wiring = wired(name, is_on, lambda on: _write(name, [other] if on != default else []))
    st.toggle(label, is_on, **wiring, **look)
    return is_on


def _read(name: str, options: Sequence[str]) -> list[str]:
    asked = filter(None, dict.fromkeys(st.query_params.get_all(name)))
    values = [value for value in asked if offered(name, value, options, key=name)]
    _write(name, values)
    return values


def _write(name: str, values: list[str]) -> None:
    if values == st.query_params.get_all(name):
        return
    if values:
        st.query_params[name] = values
    else:
        del st.query_params[name]


def _say_missing(name: str, value: object) -> None:
    asked = shorten(f"{name}={value}", 60)
    say_lost(f"The link asks for {asked}, which is not available here. The page opens without it.")
