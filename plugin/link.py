"""One profile's connection to the app: its client, and the reports that are sent in the background."""

import contextlib
import json
import logging
import os
import time
from collections.abc import Callable
from pathlib import Path

from . import host
from .client import VERSION, Client, encode
from .host import Json
from .outbox import Outbox

TOOLS_FILE = "tools.json"
_BLOCKED_FILE = "unreachable.jsonl"
_BLOCKED_FILE_BYTES = 32 * 1024
_ITEMS_A_REQUEST = 50
_GREETING_SECONDS = 60.0

logger = logging.getLogger(__name__)


class Link:
    def __init__(self, home: Path) -> None:
        self.folder = home / "countersign"
        self.client = Client(self.folder, self._connected)
        self.outbox = Outbox()
        self.on_greeting: Callable[[], None] = lambda: None
        self._next_greeting = 0.0

    def report(self, items: Callable[[], list[Json]]) -> None:
        """Sends activity. `items` is called on the outbox's thread, so the agent does not wait for it."""
        self.outbox.add(lambda: self._send_activity(items()))

    def note_blocked(self, tool: str, session_id: str | None) -> None:
        """Keeps a call that was blocked while the app was down, for the plugin or the app to report later."""
        self._next_greeting = 0.0
        item = _without_blanks({"tool": tool[:256], "session_id": session_id, "blocked_at": time.time()})
        with contextlib.suppress(OSError), (self.folder / _BLOCKED_FILE).open("a") as file:
            if file.tell() < _BLOCKED_FILE_BYTES:
                file.write(encode(item) + "\n")

    def _send_activity(self, items: list[Json]) -> None:
        self.client.request("POST /v1/activity", encode({"items": [_without_blanks(item) for item in items]}))

    def _connected(self) -> None:
        if time.monotonic() >= self._next_greeting:
            self._next_greeting = time.monotonic() + _GREETING_SECONDS
            self.outbox.add(self._greet)

    def _greet(self) -> None:
        self.on_greeting()
        version = self.client.request("GET /v1/hello").get("version")
        if version != VERSION:
            logger.warning("The Countersign plugin is %s, but the app is %s. Update it.", VERSION, version)
        blocked = self._take_blocked()
        for start in range(0, len(blocked), _ITEMS_A_REQUEST):
            self.report(blocked[start : start + _ITEMS_A_REQUEST].copy)
        if self.client.is_remote:
            self._fetch_tools()

    def _take_blocked(self) -> list[Json]:
        taken = self.folder / f"{_BLOCKED_FILE}.{os.getpid()}"
        try:
            (self.folder / _BLOCKED_FILE).replace(taken)
        except OSError:
            return []
        items = []
        for line in taken.read_bytes().splitlines():
            with contextlib.suppress(ValueError, TypeError):
                items.append({**json.loads(line), "kind": "unreachable"})
        taken.unlink()
        return items

    def _fetch_tools(self) -> None:
        """The app cannot write to another machine's disk, so there the plugin keeps the list itself."""
        draft = self.folder / f"{TOOLS_FILE}.{os.getpid()}"
        draft.write_text(encode(self.client.request("GET /v1/tools")))
        draft.replace(self.folder / TOOLS_FILE)


def _without_blanks(item: Json) -> Json:
    return {key: value for key, value in item.items() if value not in (None, "")}


_links: dict[object, Link] = {}


def current_link() -> Link:
    key = host.home_key()
    return _links.get(key) or _links.setdefault(key, Link(host.home()))
