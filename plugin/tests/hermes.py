"""A stand-in for Hermes's side of the plugin API, with what its public source adds after 0.19.

Real Hermes 0.19 is driven by test/e2e/hermes*.test.ts. This also has the later behaviours: middleware before
the hook, hooks on a thread of their own, cron identity and the working directory from the context, approval
transports, unloading, and Desktop's batches of terminal calls.
"""

import json
import threading
from concurrent.futures import ThreadPoolExecutor
from contextvars import ContextVar, copy_context
from itertools import count
from types import SimpleNamespace


def on_another_thread(function, *args, **kwargs):
    return ThreadPoolExecutor(1).submit(copy_context().run, function, *args, **kwargs)


class Slot:
    """A terminal call's place in one of Desktop's batches (agent/terminal_approval_batch.py)."""

    def __init__(self):
        self.ready, self.release = threading.Event(), threading.Event()
        self.is_cancelled = False

    def check_cancelled(self):
        if self.is_cancelled:
            raise RuntimeError("Terminal approval preparation cancelled; command was not started")

    def prepare(self):
        self.ready.set()
        self.release.wait()
        self.check_cancelled()


class Hermes:
    def __init__(self, middleware_first):
        self.middleware_first = middleware_first
        self.hooks, self.tools, self.commands, self.subcommands, self.skills = {}, {}, {}, {}, {}
        self.cron_execution = None
        self.ran = []
        self.on_run = lambda: json.dumps({"output": "done"})
        self.unload_callbacks = []
        self.has_abandoned_load = False
        self.recorded_folders, self.task_overrides = {}, {}
        self.terminal_cwd = ContextVar("TERMINAL_CWD", default="")
        self._slot = ContextVar("terminal_approval_slot", default=None)
        self._numbers = count()

    def modules(self):
        """The internals of a later Hermes, by module."""
        return {
            "model_tools": {"get_toolset_for_tool": lambda name: self.tools[name].toolset},
            "tools.terminal_tool": {
                "get_session_cwd": self.recorded_folders.get,
                "resolve_task_overrides": lambda task_id: self.task_overrides.get(task_id, {}),
            },
            "agent.runtime_cwd": {"scope_terminal_cwd": self.terminal_cwd.get},
            "agent.terminal_approval_batch": {"_slot": self._slot},
        }

    def on_unload(self, callback):
        """After the deadline for loading, Hermes ignores every registration (hermes_cli/plugins.py)."""
        if self.has_abandoned_load:
            return None
        self.unload_callbacks.append(callback)
        return object()

    def register_hook(self, name, callback):
        """Every callback runs, and the first directive counts."""
        earlier = self.hooks.get(name, lambda **_: None)
        self.hooks[name] = lambda **event: next(filter(None, [earlier(**event), callback(**event)]), None)

    def register_middleware(self, _kind, callback):
        self.middleware = callback

    def register_tool(self, name, toolset, schema, handler):
        self.tools[name] = SimpleNamespace(toolset=toolset, schema=schema, handler=handler)

    def register_command(self, name, handler, *_):
        self.commands[name] = handler

    def register_cli_command(self, name, _help, setup, handler):
        self.subcommands[name] = (setup, handler)

    def register_skill(self, name, _path, description):
        self.skills[name] = description

    def register_approval_transport(self, _name, present):
        self.transport = present

    def current_cron_execution(self):
        return self.cron_execution

    def prompt(self, command, timeout_seconds=60):
        """Hermes's own dangerous-command prompt."""
        request = SimpleNamespace(
            command=command, description="flagged", timeout_seconds=timeout_seconds, respond=lambda c: c
        )
        answer = on_another_thread(self.transport, request)
        return "fallback" if answer.exception() else answer.result()

    def call(self, tool="terminal", args=None, rewrite=lambda args: args, **ids):
        """What the model is told. `rewrite` changes the arguments between the first stage and the second."""
        args = {"command": "ls"} if args is None else args
        ids = {"task_id": "task", "session_id": "chat", "tool_call_id": f"c{next(self._numbers)}", **ids}

        def run(args):
            if slot := self._slot.get():
                slot.prepare()
            if tool in self.tools:
                return self.tools[tool].handler(args, task_id=ids["task_id"], session_id=ids["session_id"])
            self.ran.append(args)
            return self.on_run()

        def through_hook(args, then):
            hook = on_another_thread(self.hooks["pre_tool_call"], tool_name=tool, args=args, **ids)
            directive = hook.result()
            return json.dumps({"error": directive["message"]}) if directive else then(args)

        def through_middleware(args, then):
            return self.middleware(tool_name=tool, args=args, next_call=then, **ids)

        first, second = (through_hook, through_middleware)[:: -1 if self.middleware_first else 1]
        result = first(args, lambda args: second(rewrite(args), run))
        self.hooks["post_tool_call"](tool_name=tool, status="ok", result=result, **ids)
        self.last_result = result
        return json.loads(result) if isinstance(result, str) and result[:1] in '{["' else result

    def desktop_batch(self, *commands, stop_after=None):
        """Every call passes middleware and hook on a thread of its own, and only then does the first run."""

        def in_slot(slot, command):
            self._slot.set(slot)
            try:
                return self.call(args={"command": command})
            finally:
                slot.ready.set()

        started = []
        for command in commands:
            slot = Slot()
            started.append((slot, on_another_thread(in_slot, slot, command)))
            slot.ready.wait()
        told = []
        for slot, result in started:
            slot.is_cancelled = stop_after is not None and len(told) >= stop_after
            slot.release.set()
            told.append({"error": "cancelled"} if result.exception() else result.result())
        return told

    def end_turn(self):
        # Twice, because the greeting that one round sends may add reports.
        self.hooks["on_session_end"]()
        self.hooks["on_session_end"]()
