"""Holds each tool call until the app lets it run.

The hook can veto but must not wait; the middleware can wait. Hermes 0.19 runs the hook first and later
versions the middleware, so whichever sees a call first asks, and the other reuses the answer. Hermes runs
the tool when either of them raises, so neither ever does.
"""

import json
import logging
from collections.abc import Callable
from contextvars import ContextVar
from typing import Any

from . import host
from .call import CANCELLED, Blocked, Call, Queued
from .client import Failure, Unreachable, encode
from .host import Json
from .identity import Identities
from .json_text import parse_object, with_member
from .link import current_link
from .recent import remember
from .second_prompt import asking_only_once
from .swap import can_swap, swapping

TOOLSET = "countersign"
APPROVED = "The founder approved this call."

_SEND_ALONE = (
    "Countersign blocked this command, because it would wait behind another, where a halt could not stop it. "
    "Send it again on its own."
)
_TURN_POLL_SECONDS = 0.5

_Key = tuple[str, str, str]

logger = logging.getLogger(__name__)


def _key(tool: str, ids: Json) -> _Key:
    return ids.get("task_id") or "", ids.get("tool_call_id") or "", tool


def _is_nested(ids: Json) -> bool:
    """A call that an `execute_code` script makes has neither id. The app refuses it if it would wait."""
    return not ids.get("tool_call_id") and not ids.get("session_id")


class Gate:
    def __init__(self, identities: Identities, has_middleware: bool = True) -> None:
        self.has_middleware = has_middleware
        self._identities = identities
        self._asked: dict[_Key, Call] = {}
        self._held: dict[_Key, Call] = {}
        self._dispatching: ContextVar[tuple[_Key, Call] | None] = ContextVar("countersign", default=None)

    def before_call(self, tool_name: str = "", args: Any = None, **ids: Any) -> Json | None:
        """The `pre_tool_call` hook."""
        try:
            key = _key(tool_name, ids)
            held = self._held.get(key)
            if held and held.may_run and held.has_input(args):
                return None
            if held and not _is_nested(ids):
                raise Blocked("Countersign blocked this call: its input changed after it was decided on.")
            call = self._ask(tool_name, args, ids, _is_nested(ids))
            if not self.has_middleware and call.needs_wait_or_claim:
                call.abandon()
                raise Failure("This version of Hermes is too old to wait for the founder.")
            remember(self._asked, key, call)
        except Exception as error:
            return {"action": "block", "message": _explain(error, tool_name, ids)}
        return None

    def around_call(self, tool_name: str = "", args: Any = None, next_call: Any = None, **ids: Any) -> Any:
        """The `tool_execution` middleware."""
        key = _key(tool_name, ids)
        try:
            if not callable(next_call):
                raise Failure("Hermes runs its plugins in another process, where they cannot hold a call.")
            outer = self._dispatching.get()
            # For calls in a parallel batch, Hermes enters the middleware a second time from inside it.
            is_reentry = outer is not None and outer[0] == key and outer[1].has_input(args)
            call = None if is_reentry else self._hold(key, args, ids)
        except Exception as error:
            return _refusal(error, tool_name, ids)
        if call is None:
            return next_call(args)

        token = self._dispatching.set((key, call))
        try:
            result, sandbox_note = _run(call, next_call, args)
        finally:
            self._dispatching.reset(token)
            self._release(key, call)
        approval = [APPROVED] if call.answer["state"] == "approved" or call.notes else []
        said = [*approval, *(f"Their note: {note}" for note in call.notes), *filter(None, [sandbox_note])]
        return _with_message(result, " ".join(said)) if said else result

    def after_call(self, tool_name: str = "", status: str = "", **ids: Any) -> None:
        """The `post_tool_call` hook: withdraws a call that Hermes gave up on or another plugin blocked."""
        key = _key(tool_name, ids)
        if unused := self._asked.pop(key, None):
            if status == "ok" and not unused.needs_wait_or_claim:
                unused.report(ids.get("result"))
            else:
                unused.abandon()
        if status in ("cancelled", "timeout") and (held := self._held.get(key)):
            if held.may_run:
                held.is_overdue = True
            else:
                held.abandon()

    def run_tool(self, tool: str, args: Any, **ids: Any) -> str:
        """The handler of every tool that the app runs."""
        try:
            dispatching = self._dispatching.get()
            if dispatching and dispatching[1].tool == tool:
                call = dispatching[1]
            else:
                # Another plugin dispatched the tool, which passes neither hook nor middleware.
                call = self._ask(tool, args, ids, is_nested=False)
                call.wait_and_claim()
            if not call.runs_in_app:
                raise Failure(f"The app no longer offers {tool}.")
            return call.execute()
        except Exception as error:
            return _refusal(error, tool, ids)

    def running(self) -> list[Call]:
        """The calls that Hermes is running now, newest first."""
        return [call for call in reversed(list(self._held.values())) if call.may_run]

    def _ask(self, tool: str, args: Any, ids: Json, is_nested: bool) -> Call:
        task_id = ids.get("task_id") or ""
        context = self._identities.of(task_id, ids.get("session_id") or "")
        if cwd := host.working_directory(tool, task_id):
            context = {**context, "cwd": cwd}
        if host_call_id := ids.get("tool_call_id"):
            context = {**context, "host_call_id": host_call_id}
        if is_nested:
            context = {**context, "nested": True}
        if tool == "terminal" and self.has_middleware and can_swap():
            context = {**context, "can_confine": True}
        call = Call(current_link(), tool, encode(host.coerced(tool, args)), context)
        call.ask()
        return call

    def _hold(self, key: _Key, args: Any, ids: Json) -> Call:
        task_id, _, tool = key
        if tool == "terminal":
            _wait_for_turn()
        call = self._asked.pop(key, None)
        if call and call.has_input(args):
            call.ask()
        else:
            if call:
                call.abandon()
            call = self._ask(tool, args, ids, _is_nested(ids))
        if tool == "terminal" and call.needs_wait_or_claim and self._is_behind_another(key):
            call.abandon()
            raise Blocked(_SEND_ALONE)
        self._held[key] = call
        try:
            call.wait_and_claim(present_folder=lambda: host.working_directory(tool, task_id))
        except BaseException:
            self._release(key, call)
            raise
        return call

    def _is_behind_another(self, key: _Key) -> bool:
        """Whether Hermes has lined the call up behind another, in a way that `_wait_for_turn` missed."""
        task_id, call_id, tool = key
        return bool(task_id and call_id) and any(
            (other_task, other_tool) == (task_id, tool)
            and other_id not in ("", call_id)
            and not call.is_overdue
            for (other_task, other_id, other_tool), call in list(self._held.items())
        )

    def _release(self, key: _Key, call: Call) -> None:
        if self._held.get(key) is call:
            self._held.pop(key, None)


def _wait_for_turn() -> None:
    """Hermes Desktop sends a turn's commands through here together, and then runs them one by one.

    Deciding on each only when its turn comes lets a halt stop it, and judges it after any `cd` before it.
    """
    if slot := host.batch_slot():
        slot.ready.set()
        while True:
            is_released = slot.release.wait(_TURN_POLL_SECONDS)
            try:
                slot.check_cancelled()
            except Exception as error:
                raise Blocked(CANCELLED) from error
            if is_released:
                return


def _run(call: Call, next_call: Callable[[Any], Any], args: Any) -> tuple[Any, str | None]:
    """Returns the result, and what to tell the model about the call's sandbox."""
    if call.runs_in_app:
        # If another plugin took the tool's name, its handler would run the call unclaimed.
        return (next_call(args) if host.toolset_of(call.tool) == TOOLSET else call.execute()), None
    try:
        with swapping(call.swap), asking_only_once(call.tool, args, call.answer["state"] == "approved"):
            result = next_call(args)
    except BaseException:
        call.report('{"error": true}')
        raise
    return result, call.report(result)


def _explain(error: Exception, tool: str, ids: Json) -> str:
    if isinstance(error, Blocked | Queued):
        return str(error)
    if isinstance(error, Unreachable):
        current_link().note_blocked(tool, ids.get("session_id"))
    if isinstance(error, Failure):
        return f"Countersign blocked this call, and it did not run. {error}"
    logger.error("Countersign could not decide on %s", tool, exc_info=error)
    return f"Countersign blocked this call, because deciding on it failed: {error!r}"


def _refusal(error: Exception, tool: str, ids: Json) -> str:
    if isinstance(error, Queued):
        return json.dumps({"outcome": "queued", "message": str(error)})
    return json.dumps({"error": _explain(error, tool, ids)}, ensure_ascii=False)


def _with_message(result: Any, said: str) -> Any:
    if isinstance(result, dict) and result.get("_multimodal"):
        # A model that cannot see pictures is given the summary.
        summary = (
            {"text_summary": f"{result['text_summary']}\n\n{said}"} if result.get("text_summary") else {}
        )
        return {**result, "content": [*result.get("content", []), {"type": "text", "text": said}], **summary}
    if not isinstance(result, str):
        return result
    return f"{result}\n\n{said}" if parse_object(result) is None else with_member(result, "countersign", said)
