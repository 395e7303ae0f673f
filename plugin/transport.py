"""Brings Hermes's own dangerous-command prompts to the app, so that the founder has one place to answer."""

import time
from typing import Any

from .call import Blocked, Call, Queued
from .client import encode
from .gate import Gate
from .json_text import parse_object
from .link import Link


class ApprovalTransport:
    def __init__(self, gate: Gate, link: Link) -> None:
        self._gate = gate
        self._link = link

    def present(self, request: Any) -> Any:
        """Never answers `session` or `always`.

        With nobody to ask it raises, and Hermes then denies or shows its own prompt, as it is configured to.
        """
        deadline = time.monotonic() + request.timeout_seconds
        cause = self._cause_of(request.command)
        input_json = encode({"command": request.command, "description": request.description})
        call = Call(
            cause.link if cause else self._link, "hermes_approval", input_json, cause.context if cause else {}
        )
        try:
            call.ask()
            call.wait_and_claim(
                lambda: time.monotonic() > deadline or bool(cause and cause not in self._gate.running())
            )
        except Queued:
            call.abandon()
            return request.respond("deny")
        except Blocked:
            if call.answer.get("code") == "needs_human":
                raise
            return request.respond("deny")
        if cause:
            cause.notes.extend(call.notes)
        call.report(None)
        return request.respond("once")

    def _cause_of(self, command: str) -> Call | None:
        """The request names no session and has a thread of its own, so its call is found by its text."""
        running = self._gate.running()
        matches = [call for call in running if command in (parse_object(call.input_json) or {}).values()]
        # Hermes masks secrets in the command, which then matches nothing.
        candidates = matches or running
        return candidates[0] if len(candidates) == 1 else None
