"""Puts the app's `run_input` in place of a terminal command, at the moment when Hermes starts a shell.

Hermes has made its own checks by then, on the command as the agent wrote it, and it goes on using that
text for its prompts, notes and process list. Plugins have no API for this, so it wraps two internals. Where
either is missing, the plugin does not offer to confine.
"""

import shlex
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass
from functools import wraps
from typing import Any

from . import host

_CHANGED = "Countersign did not run this command. It changed after it was decided on."
_REFUSAL = f"echo {shlex.quote(_CHANGED)} >&2; (exit 126)"


@dataclass
class Swap:
    original: str
    replacement: str
    # The app only watches the command, so the original may run.
    is_optional: bool
    is_reached: bool = False

    def text_for(self, command: str) -> str:
        was_reached, self.is_reached = self.is_reached, True
        if command == self.original:
            # Inside quotes, Hermes finds no `sudo` for which to put the founder's password on standard input.
            return f"eval {shlex.quote(self.replacement)}"
        # After the agent's command, Hermes may run one of its own, to store a long output.
        return command if was_reached or self.is_optional else _REFUSAL


_current: ContextVar[Swap | None] = ContextVar("countersign_swap", default=None)
_was_bypassed = threading.Event()


def _foreground(execute: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(execute)
    def swapped(self: Any, command: str, *args: Any, **options: Any) -> Any:
        swap = _current.get()
        return execute(self, swap.text_for(command) if swap else command, *args, **options)

    return swapped


def _background(spawn: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(spawn)
    def swapped(self: Any, command: str, *args: Any, **options: Any) -> Any:
        swap = _current.get()
        if not swap:
            return spawn(self, command, *args, **options)
        process = spawn(self, swap.text_for(command), *args, **options)
        # The process has started, so a failure to relabel it must not be reported as a failure to start.
        with suppress(AttributeError):
            process.command = command
            self._write_checkpoint()
        return process

    return swapped


_STARTERS = (
    ("tools.environments.base", "BaseEnvironment", "execute", _foreground),
    ("tools.process_registry", "ProcessRegistry", "spawn_local", _background),
)
_wrapped: set[Any] = set()
_wrapping = threading.Lock()


def _class_in(module: str, name: str) -> Any:
    return getattr(sys.modules.get(module), name, None)


def can_swap() -> bool:
    return (
        not _was_bypassed.is_set()
        and all(hasattr(_class_in(module, name), method) for module, name, method, _ in _STARTERS)
        and host.has_local_terminal()
    )


def prepare_to_swap() -> None:
    """Hermes is left untouched until a command is to be swapped."""
    with _wrapping:
        for module, name, method, wrap in _STARTERS:
            if (owner := _class_in(module, name)) not in _wrapped:
                setattr(owner, method, wrap(getattr(owner, method)))
                _wrapped.add(owner)


def note_bypass() -> None:
    """Hermes has started a command in some other way, so this process cannot be trusted to swap again."""
    _was_bypassed.set()


@contextmanager
def swapping(swap: Swap | None) -> Iterator[None]:
    # A call that is decided on inside another takes its place.
    if outer := _current.get():
        outer.is_reached = True
    token = _current.set(swap)
    try:
        yield
    finally:
        _current.reset(token)
