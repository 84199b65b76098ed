"""A visitor to the Sentence page with no browser: it speaks Streamlit's WebSocket protocol.

The server does all that it does for a browser, except serve the page's scripts.
"""

import asyncio
import json
from contextlib import closing
from http.client import HTTPConnection
from typing import NamedTuple
from urllib.parse import urlencode, urlsplit

from streamlit.proto.Alert_pb2 import Alert
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.Element_pb2 import Element
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import ClientConnection, connect
from websockets.typing import Subprotocol


class Page(NamedTuple):
    pictures: list[str]  # the SVG of the main figure
    errors: list[str]
    notices: list[str]  # those that came and went too


def _cookies_from(link: str) -> str:
    """The cookies that a browser gets for opening the link, as it would send them back."""
    parts = urlsplit(link)
    with closing(HTTPConnection(parts.netloc)) as connection:
        connection.request("GET", f"/?{parts.query}")
        given = connection.getresponse().headers.get_all("set-cookie", [])
    return "; ".join(cookie.partition(";")[0] for cookie in given)


class Visitor:
    def __init__(self, connection: ClientConnection) -> None:
        self._connection = connection
        self._query = self._text_box = ""

    @classmethod
    async def arrive(cls, link: str) -> "Visitor":
        """Connect a new visitor by the link that the server printed, with its key."""
        address = f"ws://{urlsplit(link).netloc}/_stcore/stream"
        cookies = await asyncio.to_thread(_cookies_from, link)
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
        self._query = urlencode(link)
        return await self._run(BackMsg())

    async def submit(self, text: str) -> Page:
        request = BackMsg()
        request.rerun_script.widget_states.widgets.add(id=self._text_box, string_value=text)
        return await self._run(request)

    async def _run(self, request: BackMsg) -> Page:
        """Send the request, and read until the whole page has come, not only the tree."""
        request.rerun_script.query_string = self._query
        await self._connection.send(request.SerializeToString())
        page = Page([], [], [])
        while True:
            message = ForwardMsg.FromString(await self._connection.recv(decode=False))
            kind = message.WhichOneof("type")
            if kind == "new_session":
                page = Page([], [], [])
            elif kind == "page_info_changed":
                self._query = message.page_info_changed.query_string
            elif kind == "delta":
                self._read(message.delta.new_element, page)
            elif kind == "script_finished" and (
                message.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN
            ):
                return page

    def _read(self, element: Element, page: Page) -> None:
        if element.text_area.id.endswith("sentence_text"):
            self._text_box = element.text_area.id
        elif element.bidi_component.component_name == "sentence_pictures":
            page.pictures.extend(json.loads(element.bidi_component.json)["pictures"])
        elif element.HasField("exception"):
            page.errors.append(element.exception.message)
        elif element.alert.format == Alert.ERROR:
            page.errors.append(element.alert.body.replace("\\", ""))
        elif element.alert.format == Alert.INFO:
            page.notices.append(element.alert.body)
