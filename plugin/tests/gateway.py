"""A stand-in for the way that a message takes through Hermes's gateway.

It follows gateway/platforms/base.py and gateway/run.py, in 0.19 and later. In a busy chat only Hermes's own
commands are dispatched, and anything else interrupts the turn. `pre_gateway_dispatch` runs before the sender
is authorised.
"""

import asyncio
import re
from dataclasses import dataclass, field
from types import SimpleNamespace

FOUNDER, COLLEAGUE, STRANGER = "founder", "colleague", "stranger"


@dataclass
class Event:
    text: str
    user: str
    internal: bool = False
    source: SimpleNamespace = field(init=False)

    def __post_init__(self):
        self.source = SimpleNamespace(user_id=self.user, chat_id="chat")
        # The Telegram adapter takes out the bot's name, and the space after it too.
        self.raw_message = SimpleNamespace(text=self.text)
        self.text = re.sub(r"@bot\b\s*", "", self.text)

    def get_command(self):
        return self.text.split()[0][1:].partition("@")[0].lower() if self.text.startswith("/") else None

    def get_command_args(self):
        return self.text.partition(" ")[2]


class Adapter:
    def __init__(self, gateway):
        self.is_busy = False
        self.sent = []
        self._message_handler = gateway.handle_message
        self._busy_session_handler = gateway.handle_busy_message

    def set_busy_session_handler(self, handler):
        self._busy_session_handler = handler

    async def send(self, chat_id, content, reply_to=None, metadata=None):  # noqa: ARG002
        self.sent.append(content)

    async def handle_message(self, event):
        if self.is_busy:
            await self._busy_session_handler(event, "chat")
        elif reply := await self._message_handler(event):
            self.sent.append(reply)


class Gateway:
    def __init__(self, hermes):
        self.hermes = hermes
        self.adapter = Adapter(self)
        self.adapters = {"telegram": self.adapter}
        self.interruptions = []
        self._running_agents = {}
        self._startup_restore_in_progress = False

    def receive(self, text, user=FOUNDER, **fields):
        """Delivers a message, and waits for all that it starts."""

        async def deliver():
            await self.adapter.handle_message(Event(text, user, **fields))
            await asyncio.gather(*asyncio.all_tasks() - {asyncio.current_task()})

        asyncio.run(deliver())

    def start_turn(self):
        self.adapter.is_busy = True
        self._running_agents["chat"] = object()

    def _is_user_authorized(self, source):
        return source.user_id != STRANGER

    def _check_slash_access(self, source, command):
        return f"/{command} is admin-only here." if source.user_id == COLLEAGUE else None

    def _session_key_for_source(self, source):
        return source.chat_id

    def _adapter_for_source(self, _source):
        return self.adapter

    async def handle_busy_message(self, event, _session_key):
        if self._is_user_authorized(event.source):
            self.interruptions.append(event.text)
        return True

    async def handle_message(self, event):
        if self._startup_restore_in_progress and not getattr(event, "_hermes_startup_restore_replay", False):
            return None
        hook = None if event.internal else self.hermes.hooks.get("pre_gateway_dispatch")
        if hook and (hook(event=event, gateway=self, session_store=None) or {}).get("action") == "skip":
            return None
        if not self._is_user_authorized(event.source):
            return None
        if "chat" in self._running_agents:
            self.interruptions.append(event.text)
        elif handler := self.hermes.commands.get(event.get_command()):
            return self._check_slash_access(event.source, event.get_command()) or handler(
                event.get_command_args()
            )
        else:
            self.start_turn()
        return None
