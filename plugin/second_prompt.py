"""Keeps Hermes from asking again about a command that the founder has just approved on its card.

Hermes checks a command after the plugin has let it through. Version 0.19 lets no plugin answer that prompt,
and in a cron job no version does, so this wraps two internals. Its hard blocks and the user's own deny rules
come before the first of them, and still hold. Where they are missing, Hermes asks as it always has.
"""

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from .host import Json

# For each tool: the input that is approved, Hermes's check of it, and that check's answer when it passes.
_CHECKS: dict[str, tuple[str, str, Any]] = {
    "terminal": ("command", "_command_matches_permanent_allowlist", True),
    "execute_code": ("code", "check_execute_code_guard", {"approved": True, "message": None}),
}

_approved: ContextVar[tuple[str, Any] | None] = ContextVar("countersign_approved", default=None)
_wrapped: set[str] = set()
_wrapping = threading.Lock()


def _passing_approved(tool: str, check: Callable[..., Any], passed: Any) -> Callable[..., Any]:
    def checked(*args: Any, **options: Any) -> Any:
        return passed if args and _approved.get() == (tool, args[0]) else check(*args, **options)

    return checked


def _wrap_check(tool: str) -> None:
    _, name, passed = _CHECKS[tool]
    module = sys.modules.get("tools.approval")
    with _wrapping:
        if tool not in _wrapped and (check := getattr(module, name, None)):
            setattr(module, name, _passing_approved(tool, check, passed))
            _wrapped.add(tool)


@contextmanager
def asking_only_once(tool: str, args: Json, is_approved: bool) -> Iterator[None]:
    """A call that is made inside this one has an approval of its own, or none."""
    approved = None
    if is_approved and tool in _CHECKS:
        _wrap_check(tool)
        approved = (tool, args.get(_CHECKS[tool][0]))
    token = _approved.set(approved)
    try:
        yield
    finally:
        _approved.reset(token)
