"""A stand-in for Hermes's side of the plugin API, with what its public source adds after 0.19.

Real Hermes 0.19 is driven by test/e2e/hermes*.test.ts. This also has the later behaviours: middleware before
the hook, hooks on a thread of their own, cron identity from the context, and approval transports.
"""

import json
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from types import SimpleNamespace


def on_another_thread(function, *args, **kwargs):
    return ThreadPoolExecutor(1).submit(function, *args, **kwargs)


class Hermes:
    def __init__(self, middleware_first):
        self.middleware_first = middleware_first
        self.hooks, self.tools, self.commands, self.subcommands, self.skills = {}, {}, {}, {}, {}
        self.cron_execution = None
        self.ran = []
        self.on_run = lambda: json.dumps({"output": "done"})
        self._numbers = count()

    def register_hook(self, name, callback):
        self.hooks[name] = callback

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
        return json.loads(result)

    def end_turn(self):
        # Twice, because the greeting that one round sends may add reports.
        self.hooks["on_session_end"]()
        self.hooks["on_session_end"]()
