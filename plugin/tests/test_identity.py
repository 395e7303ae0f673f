from types import SimpleNamespace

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
