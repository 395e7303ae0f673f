import json
import os
import shutil
from types import SimpleNamespace

import plugin

from .hermes import Hermes


def reports(folder):
    return [json.loads(path.read_text()) for path in folder.glob("loaded/*")]


def test_the_report_lasts_from_loading_to_unloading_and_needs_no_app(folder, app, internals):
    app.stop()
    internals("hermes_cli.plugins", get_plugin_manager=lambda: SimpleNamespace(scope_key="this profile"))
    hermes = Hermes(middleware_first=True)
    plugin.register(hermes)
    [report] = reports(folder)
    assert (report["pid"], report["profile"], report["for_all_profiles"]) == (os.getpid(), "default", False)
    for callback in hermes.unload_callbacks:
        callback()
    assert reports(folder) == []


def test_a_load_that_hermes_has_given_up_on_is_not_reported(folder):
    hermes = Hermes(middleware_first=True)
    hermes.has_abandoned_load = True
    plugin.register(hermes)
    assert reports(folder) == []


def test_a_report_that_was_removed_is_made_again_on_reaching_the_app(hermes, folder):
    shutil.rmtree(folder / "loaded")
    hermes.call()
    hermes.end_turn()
    assert len(reports(folder)) == 1


def test_a_report_that_cannot_be_written_stops_nothing(folder):
    (folder / "loaded").write_text("")
    hermes = Hermes(middleware_first=True)
    plugin.register(hermes)
    assert "countersign" in hermes.commands
