"""Requests to the app, under one profile's badge."""

import json
import re
from collections.abc import Callable
from pathlib import Path
from urllib.parse import urlsplit

from .host import Json, profile_name
from .proof import UnknownBadge, require_proof
from .wire import Connection, StaleConnection

VERSION = "0.1.0"
PROTOCOL = 1
ANSWER_SECONDS = 10.0
LARGEST_BODY = 8 * 1024 * 1024

_LOOPBACK = ("127.0.0.1", "localhost", "::1")

encode = json.JSONEncoder(separators=(",", ":"), allow_nan=False).encode
_decode = json.JSONDecoder().decode


class Failure(Exception):
    """Its message is a whole sentence, for the model or the person at the keyboard."""


class Unreachable(Failure):
    pass


def _read_json(path: Path) -> Json:
    value = json.loads(path.read_bytes())
    if not isinstance(value, dict):
        raise ValueError("it does not hold a JSON object")
    return value


class Client:
    def __init__(self, folder: Path, on_connect: Callable[[], None] = lambda: None) -> None:
        self._folder = folder
        self._on_connect = on_connect
        self._idle: list[Connection] = []
        self.is_remote = False

    def request(self, request: str, body: str = "", timeout: float = ANSWER_SECONDS) -> Json:
        """Sends `request` ("POST /path") and returns a successful answer. Raises `Failure` otherwise."""
        return self.request_with_text(request, body, timeout)[0]

    def request_with_text(self, request: str, body: str, timeout: float) -> tuple[Json, str]:
        """As `request`, with the answer as the app wrote it too."""
        if len(body) > LARGEST_BODY:
            raise Failure("The input is larger than the 8 MiB that Countersign accepts.")
        try:
            status, payload = self._exchange(request, body.encode(), timeout)
            text = payload.decode() or "{}"
            answer: Json = _decode(text)
            if 200 <= status < 300:
                return answer, text
            raise Failure(answer["error"]["message"])
        except UnknownBadge as error:
            raise Failure("This badge is not valid.") from error
        except TimeoutError as error:
            raise Unreachable(f"The Countersign app did not answer within {timeout:g} seconds.") from error
        except OSError as error:
            raise Unreachable("The Countersign app is not running, or cannot be reached.") from error
        except (ValueError, KeyError, TypeError) as error:
            raise Unreachable("Something other than the Countersign app answered at its address.") from error

    def _exchange(self, request: str, body: bytes, timeout: float) -> tuple[int, bytes]:
        # A new connection reads the badge and the address again, so a rotated badge or a moved app is found.
        try:
            answer = self._use(self._idle.pop(), request, body, timeout)
            if answer[0] != 401:
                return answer
        except (IndexError, StaleConnection):
            pass
        answer = self._use(self._connect(timeout), request, body, timeout)
        if answer[0] != 401:
            self._on_connect()
        return answer

    def _use(self, connection: Connection, request: str, body: bytes, timeout: float) -> tuple[int, bytes]:
        try:
            answer = connection.exchange(request, body, timeout)
        except BaseException:
            connection.close()
            raise
        if answer[0] == 401:
            connection.close()
        else:
            self._idle.append(connection)
        return answer

    def _connect(self, timeout: float) -> Connection:
        settings = self._read_badge()
        self.is_remote = "endpoint_file" not in settings
        url = (settings if self.is_remote else _read_json(Path(settings["endpoint_file"]))).get("url")
        address = urlsplit(str(url))
        if address.scheme != "http" or address.hostname not in _LOOPBACK:
            raise Failure(f"Countersign's address must be like http://127.0.0.1:8766, but is {url}.")
        headers = (
            f"Host: {address.netloc}\r\nContent-Type: application/json\r\n"
            f"Countersign-Protocol: {PROTOCOL}\r\nCountersign-Plugin: {VERSION}\r\n"
        )
        connection = Connection(address.hostname, address.port or 80, headers.encode(), ANSWER_SECONDS)
        try:
            require_proof(connection, str(settings["badge"]), self.is_remote, min(timeout, ANSWER_SECONDS))
        except BaseException:
            connection.close()
            raise
        connection.headers += f"Authorization: Bearer {settings['badge']}\r\n".encode()
        return connection

    def _read_badge(self) -> Json:
        try:
            settings = _read_json(self._folder / "badge.json")
        except FileNotFoundError as error:
            raise Failure("This profile has no Countersign badge.") from error
        except (OSError, ValueError) as error:
            raise Failure(f"This profile's Countersign badge cannot be read: {error}.") from error
        if not re.fullmatch(r"[!-~]+", str(settings.get("badge", ""))):
            raise Failure("This profile's Countersign badge is empty or malformed.")
        # Cloning a profile copies its badge, and the copy must not act as the original.
        profile = profile_name(self._folder.parent)
        if settings.get("profile", profile) != profile:
            raise Failure(f"This profile holds the Countersign badge of {settings['profile']}, not its own.")
        return settings
