"""A visitor to the Sentence page with no browser: it speaks Streamlit's WebSocket protocol.

For a new sentence it asks for what a browser asks for, which tests/browser/test_shared.py checks.
On arrival it fetches only the scripts that the page's HTML names, and not those that they load.
"""

import asyncio
import json
import re
from contextlib import closing
from dataclasses import dataclass, field
from http.client import HTTPConnection
from urllib.parse import urlencode, urlsplit

from streamlit.proto.Alert_pb2 import Alert
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.Delta_pb2 import Delta
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import ClientConnection, connect
from websockets.typing import Subprotocol


@dataclass
class Page:
    pictures: list[str] = field(default_factory=list)  # the SVG of the main figure
    room: float = 0  # the width for which the server drew it
    errors: list[str] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)  # those that came and went too

    def says(self, words: str) -> bool:
        return any(words in message for message in (*self.errors, *self.notices))


def _load_page(link: str) -> str:
    """Open the link as a browser does, and return the cookies as it would send them back."""
    parts = urlsplit(link)
    cookies: list[str] = []
    with closing(HTTPConnection(parts.netloc)) as connection:

        def fetch(path: str) -> bytes:
            connection.request("GET", f"/{path}", headers={"Cookie": "; ".join(cookies)})
            response = connection.getresponse()
            given = response.headers.get_all("set-cookie", [])
            cookies.extend(cookie.partition(";")[0] for cookie in given)
            return response.read()

        fetch(f"?{parts.query}")
        files = re.findall(r'"\./(static/[^"]+)"', fetch("").decode())
        for path in (*files, "_stcore/health", "_stcore/host-config"):
            fetch(path)
    return "; ".join(cookies)


class Visitor:
    def __init__(self, connection: ClientConnection) -> None:
        self._connection = connection
        self._query = self._page_hash = self._text_box = self._text = ""
        self._is_open: dict[str, bool] = {}  # by each detail's id
        self._kept: dict[str, ForwardMsg] = {}  # large elements, which are sent only once

    @classmethod
    async def arrive(cls, link: str) -> "Visitor":
        """Connect a new visitor by the link that the server printed, with its key."""
        address = f"ws://{urlsplit(link).netloc}/_stcore/stream"
        cookies = await asyncio.to_thread(_load_page, link)
        return cls(
            await connect(
                address,
                subprotocols=[Subprotocol("streamlit")],
                max_size=None,
                proxy=None,
                open_timeout=None,
                ping_interval=None,
                additional_headers={"Cookie": cookies},
            )
        )

    async def leave(self) -> None:
        await self._connection.close()

    async def open(self, **link: str) -> Page:
        self._query, self._text = urlencode(link), ""
        return await self._run()

    async def submit(self, text: str) -> Page:
        self._text = text
        return await self._run()

    async def open_details(self) -> Page:
        """Open every detail under the picture. They stay open for the sentences that follow."""
        details = [name for name in self._is_open if "sentence_detail_" in name]
        self._is_open |= dict.fromkeys(details, True)
        return await self._run()

    async def _run(self) -> Page:
        """Ask for the page, and read until the whole of it has come, not only the tree."""
        await self._connection.send(self._request().SerializeToString())
        page = Page()
        kept_before, self._kept = self._kept, {}
        while True:
            message = ForwardMsg.FromString(await self._connection.recv(decode=False))
            if message.ref_hash:
                message = kept_before[message.ref_hash]
            if message.metadata.cacheable:
                self._kept[message.hash] = message
            kind = message.WhichOneof("type")
            if kind == "new_session":
                page = Page()
            elif kind == "navigation":
                self._page_hash = message.navigation.page_script_hash
            elif kind == "page_info_changed":
                self._query = message.page_info_changed.query_string
            elif kind == "delta":
                self._read(message.delta, page)
            elif kind == "script_finished" and (
                message.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN
            ):
                return page

    def _request(self) -> BackMsg:
        request = BackMsg()
        state = request.rerun_script
        state.query_string, state.page_script_hash = self._query, self._page_hash
        state.cached_message_hashes.extend(self._kept)
        if self._text:
            state.widget_states.widgets.add(id=self._text_box, string_value=self._text)
        for name, is_open in self._is_open.items():
            state.widget_states.widgets.add(id=name, bool_value=is_open)
        return request

    def _read(self, delta: Delta, page: Page) -> None:
        element, expander = delta.new_element, delta.add_block.expandable
        if expander.id:
            self._is_open[expander.id] = expander.expanded
        elif element.text_area.id.endswith("sentence_text"):
            self._text_box = element.text_area.id
        elif element.bidi_component.component_name == "sentence_pictures":
            data = json.loads(element.bidi_component.json)
            page.pictures, page.room = data["pictures"], data["room"]
        elif element.HasField("exception"):
            page.errors.append(element.exception.message)
        elif element.alert.format == Alert.ERROR:
            page.errors.append(element.alert.body.replace("\\", ""))
        elif element.HasField("alert"):
            page.notices.append(element.alert.body.replace("\\", ""))
