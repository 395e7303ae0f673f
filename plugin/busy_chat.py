"""Runs the plugin's slash commands in a chat whose agent is working, which is when a halt is needed most.

Hermes does that only for its own commands. In a messaging chat it takes any other for an interruption, and
in a terminal chat it keeps it until the turn is over. Plugins have no API for this, so it uses internals.

In a gateway, a handler on each platform's adapter sends the command down the path of an idle chat, which
enters the right profile and calls `pre_gateway_dispatch`. That hook runs before Hermes has checked the
sender, so it asks Hermes's own checks first.
"""

import asyncio
import logging
import re
from collections.abc import Callable
from typing import Any

from . import host
from .host import Json

NOT_RUN = "Countersign did not run this command, and nothing was halted. Send /stop, then the command again."

_ADDRESSED = re.compile(r"/(\w+)@\w+\s+(.+)", re.DOTALL)
_SKIP = {"action": "skip", "reason": "Countersign answers this command."}

logger = logging.getLogger(__name__)


class BusyChats:
    """Its state is kept on Hermes's objects, because each profile has its own copy of this module."""

    def __init__(self, handlers: dict[str, Callable[[str], str]]) -> None:
        self._handlers = handlers
        # The event loop holds its tasks only weakly.
        self._answering: set[asyncio.Task[None]] = set()

    def on_model_request(self, **_: Any) -> None:
        """Covers a terminal chat, and a turn that the gateway started with no message from anyone."""
        if gateway := host.running_gateway():
            self._listen_to_adapters(gateway)
        if chat := host.terminal_chat():
            self._listen_to_terminal(chat)

    def on_message(self, event: Any, gateway: Any) -> Json | None:
        """What `pre_gateway_dispatch` answers."""
        self._listen_to_adapters(gateway)
        name = self._command_in(event)
        adapter = getattr(event, "countersign_busy_adapter", None)
        if not name or not (adapter or host.is_chat_working(gateway, event.source)):
            return None
        try:
            if not host.is_authorised(gateway, event.source):
                # Hermes goes on to turn the sender away, in the way that it is set to.
                event.countersign_is_settled = True
                return None
            denial = gateway._check_slash_access(event.source, name)
            adapter = adapter or host.adapter_for(gateway, event.source)
            task = asyncio.create_task(self._answer(adapter, event, name, denial))
        except Exception:
            logger.exception("Countersign could not run /%s in a busy chat", name)
            return _SKIP if adapter else None
        self._answering.add(task)
        task.add_done_callback(self._answering.discard)
        event.countersign_is_settled = True
        return _SKIP

    def _command_in(self, event: Any) -> str | None:
        self._restore_space(event)
        # Telegram's menu spells a hyphen as an underscore.
        name = (event.get_command() or "").replace("_", "-")
        return name if name in self._handlers and not event.internal else None

    def _restore_space(self, event: Any) -> None:
        """In a group, Telegram writes `/countersign@bot halt`, of which Hermes makes `/countersignhalt`."""
        typed = getattr(getattr(event, "raw_message", None), "text", None)
        parts = _ADDRESSED.fullmatch(typed.strip()) if isinstance(typed, str) else None
        if parts and parts[1].lower() in self._handlers and event.text == f"/{parts[1]}{parts[2]}":
            event.text = f"/{parts[1]} {parts[2]}"

    async def _answer(self, adapter: Any, event: Any, name: str, denial: str | None) -> None:
        try:
            reply = denial or await asyncio.to_thread(self._handlers[name], event.get_command_args())
        except Exception as error:
            reply = f"The command may not have taken effect: {error!r}"
        await host.reply(adapter, event, reply)

    def _listen_to_adapters(self, gateway: Any) -> None:
        for adapter in host.adapters_of(gateway):
            usual = getattr(adapter, "_busy_session_handler", None)
            if usual and not hasattr(usual, "is_countersign"):
                adapter.set_busy_session_handler(self._busy_handler(adapter, usual))

    def _busy_handler(self, adapter: Any, usual: Any) -> Any:
        async def handle(event: Any, session_key: str) -> Any:
            if not self._command_in(event):
                return await usual(event, session_key)
            event.countersign_busy_adapter = adapter
            # After a restart, Hermes would otherwise hold the message until its resumed turns are over.
            event._hermes_startup_restore_replay = True
            try:
                await adapter._message_handler(event)
            except Exception:
                logger.exception("Hermes could not dispatch a command of Countersign's")
            if not hasattr(event, "countersign_is_settled"):
                await host.reply(adapter, event, NOT_RUN)
            return True

        return _marked(handle)

    def _listen_to_terminal(self, chat: Any) -> None:
        usual = getattr(chat, "_should_handle_steer_command_inline", None)
        if usual is None or hasattr(usual, "is_countersign"):
            return
        commands = {f"/{name}" for name in self._handlers}

        def runs_at_once(text: str, has_images: bool = False) -> bool:
            is_ours = text.lower().partition(" ")[0] in commands and not has_images
            return bool((is_ours and chat._agent_running) or usual(text, has_images=has_images))

        chat._should_handle_steer_command_inline = _marked(runs_at_once)


def _marked(function: Any) -> Any:
    function.is_countersign = True
    return function
