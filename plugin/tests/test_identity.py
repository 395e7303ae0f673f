from pathlib import Path
from types import SimpleNamespace

import pytest

CRON = "cron_0123456789ab_20260101_090000"
JOB = {"id": "0123456789ab", "run": CRON}


def last_call(app, *fields):
    return tuple(app.bodies("calls")[-1].get(field) for field in fields)


def test_a_cron_run_keeps_its_job_through_compression_and_scripts(hermes, app):
    hermes.call(session_id=CRON)
    hermes.call(session_id="compressed")
    assert last_call(app, "origin", "job", "session_id") == ("cron", JOB, "compressed")
    hermes.call(session_id="", tool_call_id="")
    assert last_call(app, "origin", "job", "session_id") == ("cron", JOB, "compressed")
    hermes.call(task_id="another", session_id="chat")
    assert last_call(app, "origin", "job") == ("chat", None)


def test_subagents_at_any_depth_carry_the_job_that_newer_hermes_names(hermes, app):
    hermes.cron_execution = SimpleNamespace(job_id="j", job_name="nightly", execution_id="e")
    hermes.call(session_id="local-1")
    hermes.cron_execution = None
    hermes.hooks["subagent_start"](parent_session_id="local-1", child_session_id="child")
    hermes.hooks["subagent_start"](parent_session_id="child", child_session_id="grandchild")
    hermes.call(task_id="sa-1", session_id="grandchild")
    job = {"id": "j", "name": "nightly", "run": "e"}
    assert last_call(app, "origin", "job", "parent_session_id") == ("subagent", job, "child")


def test_a_kanban_workers_subagent_shares_its_work_order(hermes, app, monkeypatch):
    monkeypatch.setenv("HERMES_KANBAN_TASK", "t_1")
    hermes.call()
    assert last_call(app, "origin", "work_order") == ("kanban", "t_1")
    hermes.call(task_id="sa-1", session_id="unannounced")
    assert last_call(app, "origin", "work_order") == ("subagent", "t_1")


def test_the_shell_follows_its_chat_and_file_tools_their_task(hermes, app, internals):
    internals("tools.approval", get_current_session_key=lambda _: "telegram:1")
    internals("tools.terminal_tool", get_session_cwd={"telegram:1": "/shell", "task": "/files"}.get)
    hermes.call("terminal")
    hermes.call("write_file")
    assert [body["cwd"] for body in app.bodies("calls")] == ["/shell", "/files"]


@pytest.mark.parametrize("tool", ["write_file", "terminal"])
def test_a_folder_is_looked_for_in_the_order_that_hermes_does(hermes, app, monkeypatch, tmp_path, tool):
    def folder_of_a_call():
        hermes.call(tool)
        return Path(last_call(app, "cwd")[0]).name

    # A gateway's own environment may hold another profile's folder.
    monkeypatch.setenv("TERMINAL_CWD", str(tmp_path / "gateway"))
    assert folder_of_a_call() == Path.cwd().name
    hermes.terminal_cwd.set(str(tmp_path / "chat"))
    assert folder_of_a_call() == "chat"
    hermes.task_overrides["task"] = {"cwd": "."}
    assert folder_of_a_call() == "chat"
    hermes.task_overrides["task"] = {"cwd": str(tmp_path / "workspace")}
    assert folder_of_a_call() == "workspace"
    hermes.recorded_folders["task"] = str(tmp_path / "after-cd")
    assert folder_of_a_call() == "after-cd"


def test_a_chats_first_command_starts_where_its_task_last_was(hermes, app, internals):
    internals("tools.approval", get_current_session_key=lambda _: "telegram:1")
    hermes.recorded_folders["task"] = "/files"
    hermes.call("terminal")
    assert last_call(app, "cwd") == ("/files",)


def test_hermes_0_19_has_the_folder_in_its_environment(hermes, app, internals, monkeypatch, tmp_path):
    internals("agent.runtime_cwd")
    monkeypatch.setenv("TERMINAL_CWD", str(tmp_path))
    hermes.call("write_file")
    assert last_call(app, "cwd") == (str(tmp_path),)


def test_only_words_on_the_way_to_a_tool_are_sent_and_an_unknown_price_is_absent(hermes, app):
    for text, calls in (("Looking.", 1), ("The private answer.", 0)):
        hermes.hooks["post_api_request"](
            session_id="chat",
            model="m",
            usage={"prompt_tokens": 9, "output_tokens": 2},
            assistant_message=SimpleNamespace(content=text),
            assistant_tool_call_count=calls,
        )
    hermes.end_turn()
    assert [item["text"] for item in app.activity() if item["kind"] == "say"] == ["Looking."]
    usage = {"kind": "usage", "model": "m", "input_tokens": 9, "output_tokens": 2, "session_id": "chat"}
    assert app.activity()[-1] == usage
