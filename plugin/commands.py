"""Slash commands and `hermes …` subcommands. The app parses and runs them, with this profile's badge."""

import argparse
import sys
from collections.abc import Callable
from contextvars import ContextVar
from functools import partial
from pathlib import Path
from typing import Any

from . import host
from .busy_chat import BusyChats
from .client import Failure, encode
from .host import Json
from .link import current_link

_COMMAND_SECONDS = 120.0
# The name in Hermes, the words that it stands for in the app's command line, a description and a hint.
_COMMANDS = (
    ("countersign", "", "Countersign's state, receipts and halt", "status|audit|halt|resume"),
    ("arcade", "arcade", "Roles, apps and companies", "status|audit|connect|halt|resume|found|mode"),
    ("mandate", "mandate", "What each job may do", "status|drift|scope|unscope [job]"),
)

_gateway_message: ContextVar[Json | None] = ContextVar("countersign_gateway_message", default=None)


def register_commands(ctx: Any, tools: set[str]) -> None:
    handlers: dict[str, Callable[[str], str]] = {}
    for name, prefix, description, hint in _COMMANDS:
        handlers[name] = partial(_slash, prefix, "status")
        ctx.register_command(name, handlers[name], description, hint)
        ctx.register_cli_command(name, description, _take_all, partial(_subcommand, prefix))
    if any(tool.startswith("jw3_") for tool in tools):
        handlers["jw3-status"] = partial(_slash, "jw3-status", "")
        ctx.register_command("jw3-status", handlers["jw3-status"], "JW3 positions and risk")
    busy_chats = BusyChats(handlers)
    ctx.register_hook("pre_gateway_dispatch", partial(_on_gateway_message, busy_chats))
    ctx.register_hook("pre_api_request", busy_chats.on_model_request)


def _forward(body: Json) -> tuple[str, int]:
    try:
        answer = current_link().client.request("POST /v1/cli", encode(body), _COMMAND_SECONDS)
    except Failure as error:
        return f"The command may not have taken effect. {error}", 1
    return answer["output"].rstrip(), answer["exit_code"]


def _slash(prefix: str, usual: str, arguments: str) -> str:
    body = {"line": f"{prefix} {arguments.strip() or usual}".strip()}
    if session_id := _session_id():
        body["session_id"] = session_id
    return _forward(body)[0]


def _on_gateway_message(busy_chats: BusyChats, **message: Any) -> Json | None:
    _gateway_message.set(message)
    return busy_chats.on_message(message["event"], message.get("gateway"))


def _session_id() -> str | None:
    """A slash command is not told its session. In a gateway, the environment may name another chat's."""
    message = _gateway_message.get()
    if message is None:
        return host.chat_session_id()
    try:
        return str(message["session_store"].get_or_create_session(message["event"].source).session_id)
    except Exception:
        return None


def _take_all(parser: argparse.ArgumentParser) -> None:
    # With no character that starts an option, flags and `--help` reach the app too.
    parser.prefix_chars = "\0"
    parser.add_argument("countersign_words", nargs=argparse.REMAINDER)


def _subcommand(prefix: str, arguments: argparse.Namespace) -> None:
    argv = [*prefix.split(), *(arguments.countersign_words or ["--help"])]
    output, exit_code = _forward({"argv": argv, "cwd": str(Path.cwd())})
    print(output)
    sys.exit(exit_code)
