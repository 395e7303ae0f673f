"""Tells the app what an agent is doing between its tool calls, for the Floor and the model bill."""

from typing import Any

from . import host
from .host import Json
from .identity import Identities
from .link import current_link

_LONGEST_TEXT = 500


class ActivityFeed:
    def __init__(self, identities: Identities) -> None:
        self._identities = identities

    def register(self, ctx: Any) -> None:
        ctx.register_hook("pre_api_request", self._thinking)
        ctx.register_hook("post_api_request", self._answered)
        ctx.register_hook("api_request_error", self._failed)
        ctx.register_hook("subagent_start", self._delegated)
        # Hermes sometimes exits without running `atexit` handlers.
        ctx.register_hook("on_session_end", lambda **_: current_link().outbox.flush())

    def _source(self, event: Json) -> Json:
        return _source_of(self._identities.of(event.get("task_id") or "", event.get("session_id") or ""))

    def _thinking(self, **event: Any) -> None:
        item = {"kind": "think", **self._source(event)}
        current_link().report(lambda: [item])

    def _failed(self, **event: Any) -> None:
        item = {"kind": "think_end", **self._source(event)}
        current_link().report(lambda: [item])

    def _answered(self, **event: Any) -> None:
        source = self._source(event)
        items = [{"kind": "think_end", **source}]
        # Only the words that go with a tool call are sent. The answer to the person stays in Hermes.
        text = getattr(event.get("assistant_message"), "content", None)
        if event.get("assistant_tool_call_count") and isinstance(text, str) and text.strip():
            items.append({"kind": "say", "text": text.strip()[:_LONGEST_TEXT], **source})
        usage, route = event.get("usage"), (event.get("provider"), event.get("base_url"))
        model = str(event.get("model") or "")
        current_link().report(
            lambda: [*items, {**_usage(model, usage, *route), **source}] if usage else items
        )

    def _delegated(self, parent_session_id: str = "", child_session_id: str = "", **_: Any) -> None:
        if parent_session_id and child_session_id:
            source = _source_of(self._identities.adopt(parent_session_id, child_session_id))
            item = {"kind": "subagent", "parent_session_id": parent_session_id, **source}
            current_link().report(lambda: [item])


def _source_of(identity: Json) -> Json:
    work_order = identity.get("work_order") or identity.get("job", {}).get("run")
    return {"session_id": identity.get("session_id"), "work_order": work_order}


def _usage(model: str, usage: Json, provider: str | None, base_url: str | None) -> Json:
    return {
        "kind": "usage",
        "model": model[:256],
        "input_tokens": usage.get("prompt_tokens", usage.get("input_tokens")),
        "output_tokens": usage.get("output_tokens"),
        "cost_usd": host.estimate_cost(model, usage, provider, base_url),
    }
