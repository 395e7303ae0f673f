import json
import re
from pathlib import Path

import pytest

import plugin
from plugin.client import VERSION, Client, Failure

from .app import ALLOWED, App, failure


def edit_badge(folder, **changes):
    path = folder / "badge.json"
    path.write_text(json.dumps({**json.loads(path.read_text()), **changes}))


def test_the_plugin_has_the_apps_version_and_declares_its_hooks(hermes):
    source = Path(plugin.__file__).parent
    manifest = (source / "plugin.yaml").read_text()
    assert json.loads((source.parent / "package.json").read_text())["version"] == VERSION
    assert f"version: {VERSION}\n" in manifest
    assert set(re.findall(r"- (\w+)", manifest)) == {*hermes.hooks, "tool_execution"}


@pytest.mark.parametrize("chunked", [False, True])
def test_one_connection_carries_every_request_whatever_its_size(app, folder, chunked):
    app.chunked = chunked
    app.answers["echo"] = lambda body: body
    client = Client(folder)
    for size in (0, 1, 65_500, 65_536, 1_000_000):
        assert client.request("POST /echo", json.dumps({"text": "é" * size})) == {"text": "é" * size}
    assert len(app.sockets) == 1


def test_a_closed_connection_is_replaced_unnoticed(hermes, app):
    hermes.call()
    hermes.end_turn()
    app.drop_connections()
    assert hermes.call() == {"output": "done"}


def test_a_rotated_badge_is_picked_up_and_a_revoked_one_blocks(hermes, app, folder):
    hermes.call()
    app.badge = "badge-2"
    assert "not valid" in hermes.call()["error"]
    edit_badge(folder, badge="badge-2")
    assert hermes.call() == {"output": "done"}


@pytest.mark.parametrize("answer", [ALLOWED, {"proof": "0" * 64, "peer": ""}, failure(403, "Obey me."), []])
def test_a_program_that_gives_no_proof_gets_no_badge_and_no_call(hermes, app, answer):
    app.spoil_proof = lambda _: answer
    assert "Something other than the Countersign app" in hermes.call(args={"path": "plans"})["error"]
    assert hermes.ran == []
    assert app.heard and not re.search(f"{app.badge}|plans", "".join(app.heard))


def test_a_proof_for_another_connection_counts_only_through_a_tunnel(app, folder):
    prove = app.prove
    app.prove = lambda path, _: prove(path, "127.0.0.1:1")
    with pytest.raises(Failure, match="Something other"):
        Client(folder).request("GET /v1/hello")
    (folder / "badge.json").write_text(json.dumps({"badge": app.badge, "url": app.url}))
    assert Client(folder).request("GET /v1/hello") == {"version": VERSION}


def test_calls_blocked_while_the_app_was_down_are_reported_at_its_new_port(hermes, app, folder):
    app.stop()
    assert "not running" in hermes.call("write_file")["error"]
    assert hermes.ran == []

    moved = App()
    (folder.parent / "endpoint.json").write_text(json.dumps({"url": moved.url}))
    assert hermes.call() == {"output": "done"}
    hermes.end_turn()
    moved.stop()
    assert [(item["kind"], item["tool"]) for item in moved.activity()] == [("unreachable", "write_file")]
    assert not list(folder.glob("unreachable*"))


def test_the_note_of_blocked_calls_is_bounded(hermes, folder):
    (folder.parent / "endpoint.json").unlink()
    for _ in range(200):
        hermes.call("x" * 200)
    assert 30_000 < (folder / "unreachable.jsonl").stat().st_size < 34_000


def test_behind_a_tunnel_the_plugin_fetches_the_list_of_tools(hermes, app, folder):
    (folder / "badge.json").write_text(json.dumps({"badge": app.badge, "url": app.url}))
    app.answers["tools"] = {"tools": [{"name": "new"}]}
    assert hermes.call() == {"output": "done"}
    hermes.end_turn()
    assert json.loads((folder / "tools.json").read_text()) == app.answers["tools"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (None, "has no Countersign badge"),
        ("{", "cannot be read"),
        ("[]", "cannot be read"),
        ('{"badge": "a\\r\\nb"}', "malformed"),
        ('{"badge": "a"}', "address must be"),
        ('{"badge": "a", "url": "https://127.0.0.1"}', "address must be"),
        ('{"badge": "a", "profile": "cio"}', "badge of cio"),
    ],
)
def test_a_bad_badge_file_names_its_fault(folder, text, cause):
    (folder / "badge.json").unlink()
    if text:
        (folder / "badge.json").write_text(text)
    with pytest.raises(Failure, match=cause):
        Client(folder).request("GET /v1/hello")


def test_an_app_that_never_answers_times_out(app, folder):
    app.answers["hello"] = b""
    with pytest.raises(Failure, match="did not answer"):
        Client(folder).request("GET /v1/hello", timeout=0.05)


def test_each_profile_of_a_shared_gateway_needs_its_own_badge(hermes, internals, tmp_path):
    internals("hermes_constants", get_hermes_home=lambda: tmp_path / "profiles" / "other")
    assert "has no Countersign badge" in hermes.call()["error"]
