import json
import sys
from types import SimpleNamespace

import pytest

import plugin

from .app import App
from .hermes import Hermes


@pytest.fixture
def internals(monkeypatch):
    """Makes a module of Hermes's appear, with the given functions."""
    return lambda name, **functions: monkeypatch.setitem(sys.modules, name, SimpleNamespace(**functions))


@pytest.fixture
def app():
    app = App()
    yield app
    app.stop()


@pytest.fixture
def folder(tmp_path, app, internals, monkeypatch):
    monkeypatch.delenv("HERMES_KANBAN_TASK", raising=False)
    internals("hermes_constants", get_hermes_home=lambda: tmp_path)
    folder = tmp_path / "countersign"
    folder.mkdir()
    endpoint = tmp_path / "endpoint.json"
    endpoint.write_text(json.dumps({"url": app.url}))
    (folder / "badge.json").write_text(json.dumps({"badge": app.badge, "endpoint_file": str(endpoint)}))
    tool = {"name": "app_tool", "description": "Runs in the app.", "parameters": {"type": "object"}}
    (folder / "tools.json").write_text(json.dumps({"tools": [tool]}))
    return folder


@pytest.fixture(params=["hook first", "middleware first"])
def hermes(request, folder, internals):  # noqa: ARG001 - the plugin reads the folder
    hermes = Hermes(middleware_first=request.param == "middleware first")
    for name, functions in hermes.modules().items():
        internals(name, **functions)
    plugin.register(hermes)
    yield hermes
    hermes.end_turn()
