import json
import shlex
import threading
from types import SimpleNamespace

import pytest

from plugin import swap

from .app import ALLOWED, APPROVED, WAITING, failure

RUN_INPUT = {"run_input": {"command": "confined 'ls'"}}
SWAPPED = f"""eval {shlex.quote("confined 'ls'")}"""


@pytest.fixture
def shell(hermes, app, internals, monkeypatch):
    """Hermes's layer that starts commands, under an app that confines them."""
    started = []

    class BaseEnvironment:
        def execute(self, command):
            started.append(command)

    class ProcessRegistry:
        def spawn_local(self, command):
            started.append(command)
            return SimpleNamespace(command=command)

    def run(command="ls", output="done"):
        BaseEnvironment().execute(command)
        return json.dumps({"output": output, "exit_code": 0, "error": None})

    config = {"env_type": "local"}
    internals("tools.environments.base", BaseEnvironment=BaseEnvironment)
    internals("tools.process_registry", ProcessRegistry=ProcessRegistry)
    internals("tools.terminal_tool", _get_env_config=lambda: config)
    monkeypatch.setattr(swap, "_was_bypassed", threading.Event())
    app.answers["calls"] = {**ALLOWED, **RUN_INPUT}
    hermes.on_run = run
    return SimpleNamespace(started=started, config=config, run=run, registry=ProcessRegistry())


def test_only_the_shell_is_given_the_confined_command(hermes, app, shell):
    hermes.call()
    shell.run()
    assert app.bodies("calls")[0]["can_confine"] is True
    assert hermes.ran == [{"command": "ls"}]
    assert shell.started == [SWAPPED, "ls"]


@pytest.mark.parametrize("carrier", ["approval", "claim"])
def test_a_call_that_waited_is_claimed_as_written_and_runs_confined(hermes, app, shell, carrier):
    app.answers["calls"] = WAITING
    app.answers["claim"] = RUN_INPUT if carrier == "claim" else {}
    app.founder.put({**APPROVED, **(RUN_INPUT if carrier == "approval" else {})})
    hermes.call()
    assert app.bodies("claim")[0]["input"] == {"command": "ls"}
    assert shell.started == [SWAPPED]


@pytest.mark.usefixtures("app")
def test_a_background_process_keeps_the_agents_text(hermes, shell):
    hermes.on_run = lambda: shell.registry.spawn_local(command="ls").command
    assert hermes.call() == "ls"
    assert shell.started == [SWAPPED]


@pytest.mark.parametrize(
    ("is_optional", "start"), [(False, "echo 'Countersign did not run"), (True, "ls -a")]
)
def test_a_command_that_changed_runs_only_if_it_was_merely_watched(hermes, app, shell, is_optional, start):
    app.answers["calls"] = {**ALLOWED, **RUN_INPUT, "run_input_optional": is_optional}
    hermes.on_run = lambda: shell.run("ls -a")
    hermes.call()
    assert shell.started[0].startswith(start)


@pytest.mark.parametrize("obstacle", ["container", "other internals", "other tool", "no command"])
def test_nothing_runs_if_the_command_cannot_be_swapped(hermes, app, shell, internals, obstacle):
    if obstacle == "container":
        shell.config["env_type"] = "docker"
    if obstacle == "other internals":
        internals("tools.process_registry")
    if obstacle == "no command":
        app.answers["calls"] = {**ALLOWED, "run_input": {"command": None}}
    assert (
        "Countersign blocked" in hermes.call("process" if obstacle == "other tool" else "terminal")["error"]
    )
    assert ("can_confine" in app.bodies("calls")[0]) == (obstacle == "no command")
    assert hermes.ran == []


@pytest.mark.usefixtures("shell")
def test_a_hermes_that_starts_commands_in_another_way_is_reported_and_not_trusted_again(hermes, app):
    hermes.on_run = lambda: json.dumps({"output": "", "exit_code": 0, "error": None})
    assert "unconfined" in hermes.call()["countersign"]
    hermes.call()
    hermes.end_turn()
    assert app.bodies("result") == [{"outcome": "ran_unconfined"}]
    assert len(hermes.ran) == 1


def test_the_model_is_told_what_the_sandbox_refused(hermes, app, shell):
    errors = [f"{number}: Read-only file system" for number in range(30)]
    hermes.on_run = lambda: shell.run(output="\n".join(["private", *errors]))
    app.answers["result"] = {"sandbox_note": "It may not write there."}
    assert hermes.call()["countersign"] == "It may not write there."
    assert app.bodies("result") == [{"outcome": "ok", "error_lines": errors[:20]}]


@pytest.mark.usefixtures("shell")
def test_the_result_reaches_the_model_even_if_the_app_does_not_take_it(hermes, app):
    app.answers["result"] = failure(500, "The disk is full.")
    assert hermes.call()["output"] == "done"
