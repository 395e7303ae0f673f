"""One tool call's conversation with the app."""

import json
import os
import re
import time
from collections.abc import Callable
from functools import partial
from itertools import count
from typing import Any

from . import host
from .client import ANSWER_SECONDS, Failure, Unreachable, encode
from .host import Json
from .json_text import parse_object, with_member, without_member
from .link import Link
from .swap import Swap, note_bypass, prepare_to_swap

CANCELLED = "This call was cancelled before it ran."

_WAITING = "⏳ Waiting for the founder to approve the next step in Countersign."
_FRESH_SECONDS = 1.0
_POLL_SECONDS = 1
_EXECUTE_SECONDS = 840.0
_URL_KEYS = ("url", "html_url", "web_url", "permalink")
_SANDBOX_ERROR = re.compile(
    "read-only file system|EROFS|permission denied|EACCES|no such file|ENOENT|not permitted|resource busy"
    "|unreachable|name resolution|resolve host|EAI_AGAIN|ENOTFOUND",
    re.IGNORECASE,
)
_MOST_ERROR_LINES = 20
_LONGEST_ERROR_LINE = 1000
_RAN_UNCONFINED = "This command may have run unconfined, because Hermes started it in an unknown way."
_ID_PREFIX = f"{os.urandom(12).hex()}-"

_numbers = count()


class Blocked(Exception):
    """The app said no, or the call was given up. The message is for the model."""


class Queued(Exception):
    """The app keeps the call for the founder, and will run it itself."""


class Call:
    def __init__(self, link: Link, tool: str, input_json: str, context: Json) -> None:
        self.link = link
        self.tool = tool
        self.input_json = input_json
        self.context = context
        self.id = f"{_ID_PREFIX}{next(_numbers)}"
        self.answer: Json = {}
        self.may_run = False
        # Hermes has stopped waiting for the call, though its thread may still be running.
        self.is_overdue = False
        # What the founder wrote on approving it, or on Hermes's own prompt about it.
        self.notes: list[str] = []
        self.swap: Swap | None = None
        self._needs_claim = False
        self._is_abandoned = False
        self._asked_at = 0.0

    @property
    def runs_in_app(self) -> bool:
        return self.answer.get("runs_in") == "app"

    @property
    def needs_wait_or_claim(self) -> bool:
        return self.answer["state"] != "allowed" or self._needs_claim or self.runs_in_app

    def has_input(self, args: Any) -> bool:
        return encode(args) == self.input_json or encode(host.coerced(self.tool, args)) == self.input_json

    def ask(self) -> None:
        """Asks for a decision. An answer over a second old is asked for again, in case of a halt since."""
        if self.answer and time.monotonic() - self._asked_at < _FRESH_SECONDS:
            return
        body = self._with_input({"call_id": self.id, "tool": self.tool, **self.context})
        self._accept(self.link.client.request("POST /v1/calls", body))
        self._asked_at = time.monotonic()

    def wait_and_claim(
        self,
        should_stop: Callable[[], bool] = host.is_interrupted,
        present_folder: Callable[[], str | None] = lambda: None,
    ) -> None:
        """Returns once the call may run, having waited for the founder and claimed it where needed."""
        try:
            if self.answer["state"] == "waiting":
                self._wait(should_stop)
            self._stop_if_asked(should_stop)
            if self._needs_claim and not self.runs_in_app:
                # The approval holds for one folder, and another call may have left it during the wait.
                folder = present_folder()
                body = self._with_input({"tool": self.tool, **({"cwd": folder} if folder else {})})
                self._accept_run_input(self.link.client.request(f"POST /v1/calls/{self.id}/claim", body))
                self._stop_if_asked(should_stop)
        except (Blocked, Queued):
            raise
        except BaseException:
            self.abandon()
            raise
        if note := self.answer.get("note"):
            self.notes.append(note)
        self.may_run = True

    def abandon(self) -> None:
        """Withdraws the call and its card."""
        if self._is_abandoned:
            return
        self._is_abandoned = True
        self.link.outbox.add(lambda: self.link.client.request(f"DELETE /v1/calls/{self.id}"))

    def execute(self) -> str:
        """Has the app run the call. It runs it once, however often it is asked."""
        deadline = time.monotonic() + _EXECUTE_SECONDS
        try:
            while time.monotonic() < deadline:
                request = f"POST /v1/calls/{self.id}/execute"
                answer, text = self.link.client.request_with_text(request, "{}", _EXECUTE_SECONDS)
                if answer.get("outcome") != "running":
                    return _without_input(answer, text)
                time.sleep(_POLL_SECONDS)
            cause = "It is still running."
        except Unreachable as error:
            cause = str(error)
        except Failure as error:
            return json.dumps({"outcome": "not_run", "error": f"Countersign did not run this call. {error}"})
        advice = "The call may have run. Check before you try it again."
        return json.dumps({"outcome": "may_have_run", "error": f"{cause} {advice}"})

    def report(self, result: Any) -> str | None:
        """Completes the receipt of a call that Hermes ran. Returns what the model is told of its sandbox."""
        if not self.swap:
            self.link.outbox.add(lambda: self._send_result(_outcome_of(result)))
            return None
        fields = parse_object(result) or {}
        has_run = "exit_code" in fields and fields.get("error") is None
        if has_run and not (self.swap.is_reached or self.swap.is_optional):
            note_bypass()
            self.link.outbox.add(partial(self._send_result, {"outcome": "ran_unconfined"}))
            return _RAN_UNCONFINED
        # The agent waits for this one, because the app now looks at what the command touched.
        outcome = _outcome_of(result)
        try:
            note = self._send_result({**outcome, "error_lines": _error_lines(fields)}).get("sandbox_note")
        except Failure:
            self.link.outbox.add(partial(self._send_result, outcome))
            return None
        return note if isinstance(note, str) else None

    def _with_input(self, fields: Json) -> str:
        return f'{encode(fields)[:-1]},"input":{self.input_json}}}'

    def _send_result(self, outcome: Json) -> Json:
        return self.link.client.request(f"POST /v1/calls/{self.id}/result", encode(outcome))

    def _wait(self, should_stop: Callable[[], bool]) -> None:
        started = time.monotonic()
        signs_of_life = {"start": started, "last_touch": started}
        # A scheduled job has no chat.
        is_told = "job" in self.context
        while self.answer["state"] == "waiting":
            self._stop_if_asked(should_stop)
            # A card that is answered at once needs no word in the chat.
            if not is_told and time.monotonic() - started >= _POLL_SECONDS:
                is_told = True
                host.tell_chat(_WAITING)
            host.show_signs_of_life(signs_of_life)
            request = f"GET /v1/calls/{self.id}?wait={_POLL_SECONDS}"
            self._accept(self.link.client.request(request, "", _POLL_SECONDS + ANSWER_SECONDS))

    def _stop_if_asked(self, should_stop: Callable[[], bool]) -> None:
        if self._is_abandoned or should_stop():
            self.abandon()
            raise Blocked(CANCELLED)

    def _accept(self, answer: Json) -> None:
        self.answer = answer
        # Only the claim shows that an approval is unused, so no later answer can excuse the call from it.
        self._needs_claim |= bool(answer.get("claim"))
        state = answer.get("state")
        if state == "denied":
            raise Blocked(f"Countersign denied this call ({answer.get('code')}). {answer.get('reason')}")
        if state == "waiting" and answer.get("code") == "queued":
            raise Queued(
                "Countersign queued this call for the founder. It has not run yet, and will run once if "
                "they approve it. Do not repeat it; carry on with the rest of your work."
            )
        if state not in ("allowed", "approved", "waiting"):
            raise Failure("The app's answer is not one that this version of the plugin understands.")
        self._accept_run_input(answer)

    def _accept_run_input(self, answer: Json) -> None:
        """As with a claim, no later answer can excuse the call from it."""
        if "run_input" not in answer:
            return
        if not self.context.get("can_confine"):
            raise Failure("The app wants it confined, which this Hermes cannot do.")
        original, replacement = json.loads(self.input_json).get("command"), answer["run_input"].get("command")
        if not isinstance(original, str) or not isinstance(replacement, str):
            raise Failure("There is no command to confine.")
        prepare_to_swap()
        self.swap = Swap(original, replacement, answer.get("run_input_optional") is True)


def _without_input(answer: Json, text: str) -> str:
    """Takes the input out of the receipt, because the model wrote it and would pay to read it again."""
    if "receipt" not in answer:
        return text
    receipt = {key: value for key, value in answer["receipt"].items() if key != "input"}
    return with_member(without_member(text, "receipt"), "receipt", receipt)


def _error_lines(result: Json) -> list[str]:
    """The lines of a command's output that may show what its sandbox refused."""
    lines = dict.fromkeys(line[:_LONGEST_ERROR_LINE] for line in str(result.get("output")).splitlines())
    return list(filter(_SANDBOX_ERROR.search, lines))[:_MOST_ERROR_LINES]


def _outcome_of(result: Any) -> Json:
    fields = parse_object(result) or {}
    if fields.get("error") or fields.get("exit_code"):
        return {"outcome": "error"}
    for key in _URL_KEYS:
        url = fields.get(key)
        if isinstance(url, str) and url.startswith(("https://", "http://")) and len(url) <= 2048:
            return {"outcome": "ok", "url": url}
    return {"outcome": "ok"}
