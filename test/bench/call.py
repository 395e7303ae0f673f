"""Times the plugin's whole allowed hook, inside real Hermes, beside empty round trips by the same client.

Its one argument is JSON: `calls`, `rounds`, and `sides` by name. A side is either a `url` that answers
`{}`, or the `home` of a profile that has the plugin, with a `session_id`. In each round the sides take
turns. Prints each side's times in milliseconds, in the order of the calls, as JSON. A side with `alone` is
answered within this process, so that only the plugin is timed.
"""

import json
import os
import sys
import tempfile
import time
from contextlib import nullcontext
from pathlib import Path
from unittest.mock import patch

import model_tools  # noqa: F401 - loads Hermes's tools and plugins, as an agent's start does
from hermes_cli.plugins import get_plugin_manager


def timed(action, *args):
    started = time.perf_counter()
    action(*args)
    return (time.perf_counter() - started) * 1000


def empty_turn(calls, folder, url):
    folder.mkdir()
    (folder / "badge.json").write_text(json.dumps({"badge": "none", "url": url}))
    client = sys.modules["hermes_plugins.countersign.client"]
    bare = client.Client(folder)
    # The bare server has no proof to give, and the connection is kept.
    with patch.object(client, "require_proof"):
        bare.request("POST /", "{}")
    return lambda: [timed(bare.request, "POST /", "{}") for _ in calls]


def no_round_trips():
    connection = sys.modules["hermes_plugins.countersign.wire"].Connection
    return patch.object(connection, "exchange", lambda *_: (200, b'{"state":"allowed"}'))


def hook_turn(calls, home, session_id, alone=False):
    manager = get_plugin_manager()
    [hook], [middleware] = manager._hooks["pre_tool_call"], manager._middleware["tool_execution"]
    [flush] = manager._hooks["on_session_end"]
    ids = {"task_id": session_id, "session_id": session_id, "tool_call_id": "call"}
    events = [{"tool_name": call["tool"], "args": call["input"], **ids} for call in calls]

    def whole_hook(event):
        outcome = hook(**event) or middleware(next_call=lambda _: "ran", **event)
        if outcome != "ran":
            sys.exit(f"The call was not allowed: {outcome}")

    def turn():
        os.environ["HERMES_HOME"] = home
        with no_round_trips() if alone else nullcontext():
            times = [timed(whole_hook, event) for event in events]
            # An agent's results are sent while its model thinks, so they are kept out of every timing.
            flush()
        return times

    return turn


def main(calls, rounds, sides):
    with tempfile.TemporaryDirectory() as folder:
        turns = {
            name: empty_turn(calls, Path(folder, name), **side) if "url" in side else hook_turn(calls, **side)
            for name, side in sides.items()
        }
        times = {name: [] for name in sides}
        for _ in range(rounds):
            for name, turn in turns.items():
                times[name] += turn()
    print(json.dumps(times))


main(**json.loads(sys.argv[1]))
