"""Times the plugin's whole allowed hook, inside real Hermes, beside an empty round trip by the same client.

Usage: python hook.py BARE_URL [CALL_JSON] [ROUNDS]

HERMES_HOME names a profile with the plugin installed. BARE_URL is a server that answers `{}`. CALL_JSON has
`tool`, `input` and optionally `session_id`. Prints the percentiles of both, in milliseconds, as JSON.
"""

import json
import statistics
import sys
import tempfile
import time
from pathlib import Path

import model_tools  # noqa: F401 - loads Hermes's tools and plugins, as an agent's start does
from hermes_cli.plugins import get_plugin_manager

CALLS_A_ROUND = 20
WARM_UP_ROUNDS = 25


def timed(action):
    started = time.perf_counter()
    action()
    return (time.perf_counter() - started) * 1000


def summary(times):
    cuts = statistics.quantiles(times[WARM_UP_ROUNDS * CALLS_A_ROUND :], n=100)
    return {"p50": cuts[49], "p95": cuts[94]}


def main(bare_url, call_json='{"tool": "read_file", "input": {"path": "README.md"}}', rounds="100"):
    call = json.loads(call_json)
    manager = get_plugin_manager()
    [hook], [middleware] = manager._hooks["pre_tool_call"], manager._middleware["tool_execution"]
    [flush] = manager._hooks["on_session_end"]
    ids = {"task_id": "task", "session_id": call.get("session_id", "bench"), "tool_call_id": "call"}
    event = {"tool_name": call["tool"], "args": call["input"], **ids}

    def whole_hook():
        outcome = hook(**event) or middleware(next_call=lambda _: "ran", **event)
        if outcome != "ran":
            sys.exit(f"The call was not allowed: {outcome}")

    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "badge.json").write_text(json.dumps({"badge": "none", "url": bare_url}))
        bare = sys.modules["hermes_plugins.countersign.client"].Client(Path(folder))
        hooks, empties = [], []
        for _ in range(WARM_UP_ROUNDS + int(rounds)):
            empties += [timed(lambda: bare.request("POST /", "{}")) for _ in range(CALLS_A_ROUND)]
            hooks += [timed(whole_hook) for _ in range(CALLS_A_ROUND)]
            # An agent's results are sent while its model thinks, so they are kept out of both timings.
            flush()
    print(json.dumps({"hook": summary(hooks), "empty": summary(empties)}))


main(*sys.argv[1:])
