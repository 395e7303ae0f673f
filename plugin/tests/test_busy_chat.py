from types import SimpleNamespace

import pytest

import plugin

from .gateway import COLLEAGUE, FOUNDER, STRANGER, Adapter, Gateway

HALTED = "All agents are halted."


@pytest.fixture
def gateway(hermes, app):
    app.answers["cli"] = {"output": HALTED, "exit_code": 0}
    return Gateway(hermes)


def lines(app):
    return [body["line"] for body in app.bodies("cli")]


@pytest.mark.parametrize(
    ("text", "line"),
    [("/countersign halt", "halt"), ("/Arcade@bot halt", "arcade halt"), ("/countersign", "status")],
)
def test_a_command_in_a_busy_chat_runs_once_and_interrupts_nothing(gateway, app, text, line):
    gateway.receive("Work.")
    gateway.receive(text)
    assert (lines(app), gateway.adapter.sent, gateway.interruptions) == ([line], [HALTED], [])


def test_an_idle_chat_and_other_messages_are_left_to_hermes(gateway, app):
    gateway.receive("/countersign@bot halt")
    assert (lines(app), gateway.adapter.sent) == (["halt"], [HALTED])
    for text in ("Work.", "countersign halt", "/other halt"):
        gateway.receive(text)
    gateway.receive("/countersign resume", internal=True)
    assert lines(app) == ["halt"]
    assert gateway.interruptions == ["countersign halt", "/other halt", "/countersign resume"]


@pytest.mark.parametrize(
    ("user", "sent"), [(STRANGER, []), (COLLEAGUE, ["/countersign is admin-only here."])]
)
def test_nothing_runs_for_a_sender_whom_hermes_would_refuse(gateway, app, user, sent):
    gateway.receive("Work.")
    gateway.receive("/countersign halt", user)
    assert (lines(app), gateway.adapter.sent, gateway.interruptions) == ([], sent, [])


def test_a_later_hermes_authorises_in_the_profile_that_owns_the_bot(gateway, app):
    gateway.receive("Work.")
    gateway._is_user_authorized_for_source = lambda _: False
    gateway.receive("/countersign halt", FOUNDER)
    assert lines(app) == []


def test_a_turn_that_the_gateway_resumes_by_itself_can_be_halted(hermes, gateway, app, internals):
    internals("gateway.run", _gateway_runner_ref=lambda: gateway)
    gateway._startup_restore_in_progress = True
    gateway.start_turn()
    hermes.hooks["pre_api_request"]()
    gateway.receive("/countersign halt")
    assert (lines(app), gateway.interruptions) == (["halt"], [])


def test_it_holds_after_the_adapter_has_reconnected_and_the_plugin_has_reloaded(hermes, gateway, app):
    gateway.receive("Work.")
    gateway.adapter = gateway.adapters["telegram"] = Adapter(gateway)
    gateway.receive("/countersign status")
    hermes.hooks.clear()
    plugin.register(hermes)
    gateway.adapter.is_busy = True
    gateway.receive("/countersign halt")
    assert (lines(app), gateway.interruptions) == (["status", "halt"], [])


@pytest.mark.parametrize("cause", ["unloaded", "changed internals", "app down"])
def test_a_halt_that_did_not_happen_says_so(hermes, gateway, app, cause):
    gateway.receive("Work.")
    if cause == "unloaded":
        hermes.hooks.clear()
        hermes.hooks["on_session_end"] = lambda: None
    elif cause == "changed internals":
        gateway._check_slash_access = None
    else:
        app.stop()
    gateway.receive("/countersign halt")
    assert lines(app) == []
    [reply] = gateway.adapter.sent
    assert ("may not have taken effect" if cause == "app down" else "nothing was halted") in reply


def test_a_busy_terminal_chat_runs_a_command_at_once(hermes, internals):
    chat = SimpleNamespace(
        _agent_running=True,
        _should_handle_steer_command_inline=lambda text, has_images=False: (
            text == "/steer" and not has_images
        ),
    )
    internals("hermes_cli.plugins", get_plugin_manager=lambda: SimpleNamespace(_cli_ref=chat))
    hermes.hooks["pre_api_request"]()
    texts = ("/countersign halt", "/steer", "/help", "countersign halt", "")
    assert [chat._should_handle_steer_command_inline(text) for text in texts] == [
        True,
        True,
        False,
        False,
        False,
    ]
    chat._agent_running = False
    assert not chat._should_handle_steer_command_inline("/countersign halt", has_images=False)
