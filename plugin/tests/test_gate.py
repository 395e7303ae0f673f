import json
from pathlib import Path

import pytest

from plugin import call
from plugin.gate import Gate
from plugin.identity import Identities

from .app import ALLOWED, APPROVED, REFUSED, WAITING, failure
from .hermes import on_another_thread

IDS = {"tool_name": "terminal", "task_id": "task", "session_id": "chat", "tool_call_id": "one"}
NESTED = {"session_id": "", "tool_call_id": ""}


def test_an_allowed_look_costs_one_round_trip_before_it_runs(hermes, app):
    hermes.on_run = lambda: json.dumps(app.routes())
    assert hermes.call() == ["calls"]
    hermes.end_turn()
    assert app.bodies("result") == [{"outcome": "ok"}]


@pytest.mark.parametrize(
    ("result", "reported"),
    [
        ({"error": "no"}, {"outcome": "error"}),
        ({"exit_code": 2, "error": None}, {"outcome": "error"}),
        ({"html_url": "https://example.com/1"}, {"outcome": "ok", "url": "https://example.com/1"}),
    ],
)
def test_the_receipt_is_completed_from_the_result(hermes, app, result, reported):
    hermes.on_run = lambda: json.dumps(result)
    hermes.call()
    hermes.end_turn()
    assert app.bodies("result") == [reported]


def test_a_ship_waits_and_is_claimed_before_it_runs_once(hermes, app):
    app.answers["calls"] = WAITING
    hermes.on_run = lambda: json.dumps({"before": app.routes()})
    told = on_another_thread(hermes.call)
    assert app.polled.wait(30)
    assert hermes.ran == []
    app.founder.put(APPROVED)
    assert told.result() == {"before": ["calls", "claim"], "countersign": "The founder approved this call."}
    assert app.bodies("claim") == [{"tool": "terminal", "input": {"command": "ls"}, "cwd": str(Path.cwd())}]
    assert len(hermes.ran) == 1


@pytest.mark.parametrize(
    ("result", "told"),
    [
        ('{"price": 1.10}\n', '{"price": 1.10, "countersign": "SAID"}'),
        ("{ }", '{"countersign": "SAID"}'),
        ("[1.10]", "[1.10]\n\nSAID"),
        ("plain", "plain\n\nSAID"),
    ],
)
def test_the_founders_note_comes_with_the_result_which_is_otherwise_unchanged(hermes, app, result, told):
    app.answers["calls"] = {**APPROVED, "note": "Tell Zoë."}
    ids = {**IDS, "args": {}}
    said = "The founder approved this call. Their note: Tell Zoë."
    assert hermes.middleware(next_call=lambda _: result, **ids) == told.replace("SAID", said)


def test_the_note_also_comes_with_a_picture(hermes, app):
    app.answers["calls"] = {**APPROVED, "note": "Only once."}
    hermes.on_run = lambda: {
        "_multimodal": True,
        "content": [{"type": "image_url"}],
        "text_summary": "A page.",
    }
    told = hermes.call("computer_use")
    assert "Only once." in told["content"][1]["text"]
    assert told["text_summary"].endswith("Only once.")


def test_a_note_on_hermes_own_prompt_comes_with_the_commands_result(hermes, app):
    app.answers["calls"] = lambda body: WAITING if body["tool"] == "hermes_approval" else ALLOWED
    app.founder.put({**APPROVED, "note": "Keep the logs."})
    hermes.on_run = lambda: json.dumps({"choice": hermes.prompt("ls")})
    assert hermes.call()["countersign"].endswith("Their note: Keep the logs.")


def test_a_call_that_was_used_is_never_run_on_its_old_approval(hermes, app, monkeypatch):
    monkeypatch.setattr(call, "_FRESH_SECONDS", 0)
    app.answers["calls"] = WAITING
    hermes.hooks["pre_tool_call"](args={}, **IDS)
    app.answers.update(calls={**APPROVED, "claim": False}, claim=failure(409, "Claimed already."))
    assert "Claimed already." in hermes.middleware(args={}, next_call=hermes.ran.append, **IDS)
    assert hermes.ran == []


def test_a_model_that_repeats_a_call_id_makes_a_new_call(hermes, app):
    hermes.call(tool_call_id="call_0")
    hermes.call(tool_call_id="call_0")
    assert len({body["call_id"] for body in app.bodies("calls")}) == 2


def test_the_claim_names_the_folder_as_it_is_after_the_wait(hermes, app):
    app.answers["calls"] = WAITING
    hermes.recorded_folders["task"] = "/one"
    told = on_another_thread(hermes.call)
    assert app.polled.wait(30)
    hermes.recorded_folders["task"] = "/other"
    app.founder.put(APPROVED)
    told.result()
    assert [body["cwd"] for body in app.bodies("calls") + app.bodies("claim")] == ["/one", "/other"]


def test_in_a_desktop_batch_each_command_is_decided_when_its_turn_comes(hermes, app):
    hermes.middleware_first = True

    def build():
        hermes.recorded_folders["task"] = "/built"
        app.answers["calls"] = {**REFUSED, "code": "halted"}
        return "{}"

    hermes.on_run = build
    assert "halted" in hermes.desktop_batch("build", "push")[1]["error"]
    assert hermes.ran == [{"command": "build"}]
    assert app.bodies("calls")[1]["cwd"] == "/built"


def test_a_desktop_batch_that_is_stopped_asks_about_nothing_more(hermes, app):
    hermes.middleware_first = True
    assert "cancelled" in hermes.desktop_batch("build", "push", stop_after=1)[1]["error"]
    assert [body["input"] for body in app.bodies("calls")] == hermes.ran == [{"command": "build"}]


def test_where_a_batch_cannot_be_seen_a_ship_behind_another_command_is_refused(hermes, app, internals):
    hermes.middleware_first = True
    internals("agent.terminal_approval_batch")
    app.answers["calls"] = lambda body: APPROVED if body["input"]["command"] == "push" else ALLOWED
    assert "on its own" in hermes.desktop_batch("build", "push", "ls")[1]["error"]
    assert hermes.ran == [{"command": "build"}, {"command": "ls"}]
    hermes.end_turn()
    assert "withdraw" in app.routes()
    assert "claim" not in app.routes()


def test_a_command_that_hermes_stopped_waiting_for_holds_up_no_later_ship(hermes, app):
    def time_out():
        hermes.hooks["post_tool_call"](status="timeout", **IDS)
        app.answers["calls"] = APPROVED
        hermes.on_run = lambda: "{}"
        return json.dumps(on_another_thread(hermes.call).result())

    hermes.on_run = time_out
    assert hermes.call(tool_call_id="one") == {"countersign": "The founder approved this call."}


def test_a_refusal_reaches_the_model(hermes, app):
    app.answers["calls"] = WAITING
    app.founder.put(REFUSED)
    assert hermes.call() == {"error": "Countersign denied this call (refused). The founder said no."}
    assert hermes.ran == []


def test_a_ship_with_no_card_still_needs_its_claim(hermes, app):
    app.answers.update(calls={**WAITING, "state": "allowed"}, claim=failure(409, "Agents are halted."))
    assert "Agents are halted." in hermes.call()["error"]
    assert hermes.ran == []


def test_a_queued_ship_is_neither_awaited_nor_withdrawn(hermes, app):
    app.answers["calls"] = {**WAITING, "code": "queued", "runs_in": "app"}
    assert "queued this call" in json.dumps(hermes.call("app_tool"))
    hermes.end_turn()
    assert app.routes() == ["calls"]
    assert not app.polled.is_set()


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (failure(500, "The disk is full."), "The disk is full."),
        (failure(409, "The plugin speaks protocol 1."), "protocol 1"),
        ({"state": "perhaps"}, "not one that this version"),
        ({}, "not one that this version"),
        ([], "deciding on it failed"),
        (b"SSH-2.0-OpenSSH\r\n\r\n", "Something other than"),
        (b"HTTP/1.1 200 OK\r\nContent-Length: 6\r\n\r\n<html>", "Something other than"),
    ],
)
def test_any_answer_but_a_yes_blocks(hermes, app, answer, cause):
    app.answers["calls"] = answer
    assert cause in hermes.call()["error"]
    assert hermes.ran == []


@pytest.mark.parametrize("args", [{"n": float("nan")}, {"n": object()}, {"text": "x" * 9_000_000}])
def test_input_that_cannot_be_sent_blocks(hermes, app, args):
    assert "blocked this call" in hermes.call(args=args)["error"]
    assert hermes.ran == app.routes() == []


def test_input_changed_between_the_stages_never_runs_on_the_first_answer(hermes, app):
    app.answers["calls"] = lambda body: ALLOWED if body["input"]["command"] == "ls" else REFUSED
    assert "error" in hermes.call(rewrite=lambda args: args.update(command="other") or args)
    assert hermes.ran == []


def test_coercion_between_the_stages_is_still_one_call(hermes, app, internals):
    internals("model_tools", coerce_tool_args=lambda _, args: {"limit": int(args["limit"])})
    hermes.call(args={"limit": "4"}, rewrite=lambda _: {"limit": 4})
    assert [body["input"] for body in app.bodies("calls")] == hermes.ran == [{"limit": 4}]


def test_an_old_answer_is_checked_again_so_that_halt_holds(hermes, app, monkeypatch):
    monkeypatch.setattr(call, "_FRESH_SECONDS", 0)
    assert hermes.hooks["pre_tool_call"](args={}, **IDS) is None
    app.answers["calls"] = {**REFUSED, "code": "halted"}
    assert "halted" in hermes.middleware(args={}, next_call=hermes.ran.append, **IDS)
    first, second = app.bodies("calls")
    assert first == second
    assert hermes.ran == []


def test_only_a_scripts_calls_are_marked_as_nested(hermes, app):
    hermes.call()
    hermes.call(**NESTED)
    assert [body.get("nested") for body in app.bodies("calls")] == [None, True]


@pytest.mark.parametrize("how", ["interrupt", "cancelled", "timeout"])
def test_a_late_approval_of_a_cancelled_call_runs_nothing(hermes, app, internals, how):
    app.answers["calls"] = WAITING
    told = on_another_thread(hermes.call, tool_call_id="one")
    assert app.polled.wait(30)
    if how == "interrupt":
        internals("tools.interrupt", is_interrupted=lambda: True)
    else:
        hermes.hooks["post_tool_call"](status=how, **IDS)
    app.founder.put(APPROVED)
    assert "cancelled" in told.result()["error"]
    hermes.end_turn()
    assert app.routes() == ["calls", "withdraw"]
    assert hermes.ran == []


def test_a_call_that_another_plugin_blocks_loses_its_card(hermes, app):
    app.answers["calls"] = WAITING
    hermes.hooks["pre_tool_call"](args={}, **IDS)
    hermes.hooks["post_tool_call"](status="blocked", **IDS)
    hermes.end_turn()
    assert app.routes() == ["calls", "withdraw"]


def test_the_app_stopping_during_the_wait_blocks(hermes, app):
    app.answers["calls"] = WAITING
    told = on_another_thread(hermes.call)
    assert app.polled.wait(30)
    app.stop()
    assert "not running" in told.result()["error"]
    assert hermes.ran == []


@pytest.mark.usefixtures("folder")
def test_without_middleware_the_hook_blocks_what_would_wait(app):
    app.answers["calls"] = WAITING
    assert "too old" in Gate(Identities(None), has_middleware=False).before_call(**IDS)["message"]


@pytest.mark.parametrize("tool", ["app_tool", "another_plugins_tool"])
def test_the_app_runs_its_own_tools(hermes, app, tool, monkeypatch):
    monkeypatch.setattr(call, "_POLL_SECONDS", 0)
    outcomes = iter([{"outcome": "running"}, {"outcome": "ok", "result": "é"}])
    app.answers.update(calls={**ALLOWED, "runs_in": "app", "claim": True}, execute=lambda _: next(outcomes))
    assert hermes.call(tool) == {"outcome": "ok", "result": "é"}
    hermes.end_turn()
    assert app.routes() == ["calls", "execute", "execute"]
    assert hermes.ran == []


def test_the_model_is_not_told_its_own_input_again(hermes, app):
    executed = {"outcome": "ok", "receipt": {"id": "a1", "input": {"body": "A long letter."}}}
    app.answers.update(calls={**ALLOWED, "runs_in": "app"}, execute=executed)
    assert hermes.call("app_tool") == {"outcome": "ok", "receipt": {"id": "a1"}}


def test_the_numbers_in_a_result_reach_the_model_as_they_were_written(hermes, app):
    body = b'{"outcome":"ok","result":{"price":1.10,"share":0.123456789012345678},"receipt":{"input":{}}}'
    executed = b"HTTP/1.1 200 OK\r\nContent-Length: %d\r\n\r\n%b" % (len(body), body)
    app.answers.update(calls={**ALLOWED, "runs_in": "app"}, execute=executed)
    assert hermes.call("app_tool")["receipt"] == {}
    assert '{"price":1.10,"share":0.123456789012345678}' in hermes.last_result


def test_a_lost_answer_to_execute_may_have_run(hermes, app):
    app.answers.update(calls={**ALLOWED, "runs_in": "app"}, execute=lambda _: app.stop() or b"")
    assert hermes.call("app_tool")["outcome"] == "may_have_run"


def test_a_tool_dispatched_past_hook_and_middleware_is_decided(hermes, app):
    app.answers["calls"] = REFUSED
    assert "refused" in hermes.tools["app_tool"].handler({})
    assert app.routes() == ["calls"]


@pytest.mark.parametrize(("answer", "choice"), [(ALLOWED, "once"), (WAITING, "once"), (REFUSED, "deny")])
def test_hermes_own_prompt_comes_to_the_app_as_its_session(hermes, app, answer, choice):
    app.answers["calls"] = lambda body: answer if body["tool"] == "hermes_approval" else ALLOWED
    app.founder.put(APPROVED)
    hermes.on_run = lambda: json.dumps(hermes.prompt("ls"))
    assert hermes.call(session_id="s-7") == choice
    prompt = app.bodies("calls")[1]
    assert (prompt["input"], prompt["session_id"]) == ({"command": "ls", "description": "flagged"}, "s-7")


def test_with_nobody_at_the_app_hermes_falls_back_to_its_own_prompt(hermes, app):
    app.answers["calls"] = {**REFUSED, "code": "needs_human"}
    assert hermes.prompt("ls") == "fallback"


def test_a_prompt_that_hermes_has_given_up_on_is_withdrawn(hermes, app):
    app.answers["calls"] = WAITING
    assert hermes.prompt("ls", timeout_seconds=0) == "deny"
    hermes.end_turn()
    assert app.routes() == ["calls", "withdraw"]
