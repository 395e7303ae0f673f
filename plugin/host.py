"""What the plugin needs from Hermes beyond its plugin API.

These are internals, so each has a fallback. They are looked up among the modules that Hermes has already
loaded: that is fast, and importing one early would start its side effects.
"""

import os
import sys
from functools import lru_cache
from pathlib import Path
from typing import Any

Json = dict[str, Any]

_INSTALLED_IN = Path(__file__).parent.parent.parent


def _ask(module: str, function: str, *args: Any) -> Any:
    try:
        return getattr(sys.modules[module], function)(*args)
    except Exception:
        return None


def home() -> Path:
    return _ask("hermes_constants", "get_hermes_home") or _INSTALLED_IN


def home_key() -> object:
    """Changes whenever `home()` does, as in a gateway that serves several profiles, and costs far less."""
    try:
        return sys.modules["hermes_constants"].get_hermes_home_override() or os.environ.get("HERMES_HOME")
    except (KeyError, AttributeError):
        return home()


def is_interrupted() -> bool:
    return bool(_ask("tools.interrupt", "is_interrupted"))


def show_signs_of_life(state: Json) -> None:
    """Keeps Hermes's inactivity timers from ending a run that is waiting for the founder."""
    _ask("tools.environments.base", "touch_activity_if_due", state, "waiting for the founder")


def coerced(tool: str, args: Any) -> Json:
    """The arguments as the tool will get them: Hermes turns "4" into 4 between hook and middleware."""
    if not isinstance(args, dict):
        return {}
    return _ask("model_tools", "coerce_tool_args", tool, dict(args)) or args


def working_directory(tool: str, task_id: str) -> str | None:
    """Follows `cd`. The shell keeps its directory by chat where there is one, and other tools by task."""
    chat = _ask("tools.approval", "get_current_session_key", "") if tool == "terminal" else None
    live: str | None = _ask("tools.terminal_tool", "get_session_cwd", chat or task_id)
    if live:
        return live
    configured = os.environ.get("TERMINAL_CWD", "")
    try:
        return _absolute(configured) or os.getcwd()  # noqa: PTH109 - a Path costs more than all the rest
    except OSError:
        return None


@lru_cache(maxsize=64)
def _absolute(configured: str) -> str | None:
    path = Path(configured).expanduser()
    return str(path) if path.is_absolute() else None


def toolset_of(tool: str) -> str | None:
    toolset: str | None = _ask("model_tools", "get_toolset_for_tool", tool)
    return toolset


def chat_session_id() -> str | None:
    """The session of the terminal chat in which a slash command was typed."""
    chat = getattr(_ask("hermes_cli.plugins", "get_plugin_manager"), "_cli_ref", None)
    session_id: str | None = getattr(chat, "session_id", None)
    return session_id or _ask("gateway.session_context", "get_session_env", "HERMES_SESSION_ID") or None


def estimate_cost(model: str, usage: Json, provider: str | None, base_url: str | None) -> float | None:
    """Hermes's own estimate in dollars, or None where it knows no price."""
    kinds = ("input_tokens", "output_tokens", "cache_read_tokens", "cache_write_tokens", "reasoning_tokens")
    try:
        pricing = sys.modules["agent.usage_pricing"]
        counts = pricing.CanonicalUsage(**{kind: usage.get(kind) or 0 for kind in kinds})
        return float(
            pricing.estimate_usage_cost(model, counts, provider=provider, base_url=base_url).amount_usd
        )
    except Exception:
        return None
