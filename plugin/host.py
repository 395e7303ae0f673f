"""What the plugin needs from Hermes beyond its plugin API.

These are internals, so each has a fallback. They are looked up among the modules that Hermes has already
loaded: that is fast, and importing one early would start its side effects.
"""

import asyncio
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache, partial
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


def profile_name(home: Path) -> str:
    return home.name if home.parent.name == "profiles" else "default"


def loads_plugins_by_profile() -> bool:
    """Hermes 0.19 loads plugins once, for every profile that the process serves."""
    return hasattr(_ask("hermes_cli.plugins", "get_plugin_manager"), "scope_key")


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
    """Looks where Hermes does, in its order. It keeps the shell's directory by chat, and others by task."""
    chat = _ask("tools.approval", "get_current_session_key", "") if tool == "terminal" else None
    overrides = partial(_ask, "tools.terminal_tool", "resolve_task_overrides", task_id)
    recorded: Callable[[str], str | None] = partial(_ask, "tools.terminal_tool", "get_session_cwd")
    try:
        return (
            recorded(chat or task_id)
            or _absolute((overrides() or {}).get("cwd") or "")
            or (recorded(task_id) if chat else None)
            or _absolute(_configured_directory())
            or os.getcwd()  # noqa: PTH109 - a Path costs more than all the rest
        )
    except OSError:
        return None


def _configured_directory() -> str:
    """After 0.19 each turn has its own, and the variable may hold that of another profile."""
    scoped: str | None = _ask("agent.runtime_cwd", "scope_terminal_cwd")
    return os.environ.get("TERMINAL_CWD", "") if scoped is None else scoped


@lru_cache(maxsize=64)
def _absolute(configured: str) -> str | None:
    path = Path(configured.strip()).expanduser()
    return str(path) if path.is_absolute() else None


def has_local_terminal() -> bool:
    """Whether commands run on this machine, and not in a container or over SSH."""
    return bool((_ask("tools.terminal_tool", "_get_env_config") or {}).get("env_type") == "local")


def batch_slot() -> Any:
    """This call's place among the commands that Hermes Desktop has lined up, if it is one of them."""
    variable = getattr(sys.modules.get("agent.terminal_approval_batch"), "_slot", None)
    slot = variable and variable.get()
    return (
        slot
        if slot and all(hasattr(slot, name) for name in ("ready", "release", "check_cancelled"))
        else None
    )


def toolset_of(tool: str) -> str | None:
    toolset: str | None = _ask("model_tools", "get_toolset_for_tool", tool)
    return toolset


def terminal_chat() -> Any:
    return getattr(_ask("hermes_cli.plugins", "get_plugin_manager"), "_cli_ref", None)


def chat_session_id() -> str | None:
    """The session of the terminal chat in which a slash command was typed."""
    session_id: str | None = getattr(terminal_chat(), "session_id", None)
    return session_id or _ask("gateway.session_context", "get_session_env", "HERMES_SESSION_ID") or None


def running_gateway() -> Any:
    return _ask("gateway.run", "_gateway_runner_ref")


def adapters_of(gateway: Any) -> list[Any]:
    """One for each messaging platform of each profile."""
    by_platform = [getattr(gateway, "adapters", {}), *getattr(gateway, "_profile_adapters", {}).values()]
    return [adapter for adapters in by_platform for adapter in list(adapters.values())]


def adapter_for(gateway: Any, source: Any) -> Any:
    return (getattr(gateway, "_delivery_adapter_for", None) or gateway._adapter_for_source)(source)


def is_chat_working(gateway: Any, source: Any) -> bool:
    try:
        return gateway._session_key_for_source(source) in gateway._running_agents
    except Exception:
        return False


def is_authorised(gateway: Any, source: Any) -> bool:
    """Hermes's own verdict on a sender. There is no fallback: it raises if Hermes cannot be asked."""
    check = getattr(gateway, "_is_user_authorized_for_source", None) or gateway._is_user_authorized
    return bool(check(source))


async def reply(adapter: Any, event: Any, text: str) -> None:
    """Answers a message, in its thread if it has one."""
    anchor = _ask("gateway.platforms.base", "_reply_anchor_for_event", event)
    thread = _ask("gateway.platforms.base", "_thread_metadata_for_source", event.source, anchor)
    await adapter.send(event.source.chat_id, text, reply_to=anchor, metadata=thread)


def tell_chat(text: str) -> None:
    """Shows a line to the people in this call's chat, where it can. The model does not see it."""
    # A chat that is run for one answer has no screen, and a script may be reading what it prints.
    if getattr(chat := terminal_chat(), "_app", None):
        _ask(type(chat).__module__, "_cprint", text)
        return
    with suppress(Exception):
        gateway = running_gateway()
        source = gateway._get_cached_session_source(_ask("tools.approval", "get_current_session_key", ""))
        thread = _ask("gateway.platforms.base", "_thread_metadata_for_source", source, source.message_id)
        sending = adapter_for(gateway, source).send(source.chat_id, text, metadata=thread)
        asyncio.run_coroutine_threadsafe(sending, gateway._gateway_loop)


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
