from types import SimpleNamespace

import pytest

import plugin
from plugin.offerings import register_skills

from .gateway import FOUNDER, Event
from .hermes import Hermes, on_another_thread


@pytest.mark.parametrize("requirement", ["[a_tool, b_tool]", "\n      - a_tool\n      - b_tool"])
def test_a_skill_can_be_tied_to_tools(tmp_path, requirement):
    tied = f"description: >\n  Two\n  lines.\nmetadata:\n  hermes:\n    requires_tools: {requirement}"
    for name, front_matter in {"plain": "description: 'Plain.'", "tied": tied}.items():
        (tmp_path / name).mkdir()
        (tmp_path / name / "SKILL.md").write_text(f"---\n{front_matter}\n---\nrequires_tools: [body]\n")
    hermes = Hermes(middleware_first=False)
    register_skills(hermes, {"a_tool"}, tmp_path)
    assert hermes.skills == {"plain": "Plain."}
    register_skills(hermes, {"a_tool", "b_tool"}, tmp_path)
    assert hermes.skills["tied"] == "Two lines."


@pytest.mark.parametrize("text", ["{", "[]", '{"tools": 3}', '{"tools": [{"name": "x"}, null]}'])
def test_a_broken_list_of_tools_leaves_the_gate_and_the_commands(folder, app, text):
    (folder / "tools.json").write_text(text)
    hermes = Hermes(middleware_first=False)
    plugin.register(hermes)
    hermes.call()
    assert len(app.bodies("calls")) == 1
    assert set(hermes.commands) == {"countersign", "arcade", "mandate"}


def test_jw3_status_comes_with_its_tools(folder):
    (folder / "tools.json").write_text(
        '{"tools": [{"name": "jw3_risk", "description": "", "parameters": {}}]}'
    )
    hermes = Hermes(middleware_first=False)
    plugin.register(hermes)
    assert "jw3-status" in hermes.commands


def test_slash_commands_are_forwarded_with_their_session(hermes, app, internals):
    internals("gateway.session_context", get_session_env=lambda _: "from-the-environment")
    app.answers["cli"] = {"output": "Done.\n", "exit_code": 0}
    assert hermes.commands["countersign"]("halt it's odd") == "Done."

    def in_a_gateway():
        store = SimpleNamespace(
            get_or_create_session=lambda source: SimpleNamespace(session_id=source.chat_id)
        )
        hermes.hooks["pre_gateway_dispatch"](event=Event("/mandate", FOUNDER), session_store=store)
        hermes.commands["mandate"]("scope nightly")

    on_another_thread(in_a_gateway).result()
    assert [(body["line"], body["session_id"]) for body in app.bodies("cli")] == [
        ("halt it's odd", "from-the-environment"),
        ("mandate scope nightly", "chat"),
    ]
    app.stop()
    assert "not running" in hermes.commands["arcade"]("")
