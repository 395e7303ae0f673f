"""Who is calling: a chat, a cron run, a kanban worker, or a subagent of one of them."""

import json
import os
import re
from collections.abc import Callable
from typing import Any

from . import host
from .host import Json
from .recent import remember

_CRON_SESSION = re.compile(r"cron_(.+)_\d{8}_\d{6}")
_SHARED_TASK_IDS = ("", "default")


class Identities:
    """An identity is the fields of a call's body that say where it comes from."""

    def __init__(self, current_cron_execution: Callable[[], Any] | None) -> None:
        self._current_cron_execution = current_cron_execution
        self._by_session: dict[str, Json] = {}
        self._by_task: dict[str, Json] = {}

    def of(self, task_id: str, session_id: str) -> Json:
        identity = self._by_session.get(session_id)
        if identity is None:
            # The task id is tried too, because `execute_code` omits a session id and compression replaces it.
            identity = dict(self._by_task.get(task_id) or _new_identity(task_id, session_id))
            if session_id:
                identity["session_id"] = session_id
        execution = self._current_cron_execution() if self._current_cron_execution else None
        if execution is not None and identity["origin"] != "subagent":
            job = {"id": execution.job_id, "name": execution.job_name[:256], "run": execution.execution_id}
            identity = {**identity, "origin": "cron", "job": job}
        if session_id and self._by_session.get(session_id) is not identity:
            remember(self._by_session, session_id, identity)
        if self._by_task.get(task_id) is not identity and task_id not in _SHARED_TASK_IDS:
            remember(self._by_task, task_id, identity)
        return identity

    def adopt(self, parent_session_id: str, child_session_id: str) -> Json:
        """Hermes gives a subagent no cron identity, so it takes its parent's here."""
        child = {
            **self.of("", parent_session_id),
            "origin": "subagent",
            "session_id": child_session_id,
            "parent_session_id": parent_session_id,
        }
        remember(self._by_session, child_session_id, child)
        return child


def _new_identity(task_id: str, session_id: str) -> Json:
    if cron := _CRON_SESSION.fullmatch(session_id):
        return {"origin": "cron", "job": {"id": cron[1], **_job_name(cron[1]), "run": session_id}}
    identity = {"origin": "chat"}
    if kanban_task := os.environ.get("HERMES_KANBAN_TASK"):
        identity = {"origin": "kanban", "work_order": kanban_task}
    if task_id.startswith("sa-"):
        identity["origin"] = "subagent"
    return identity


def _job_name(job_id: str) -> Json:
    try:
        jobs = json.loads((host.home() / "cron" / "jobs.json").read_bytes())["jobs"]
        return next({"name": job["name"][:256]} for job in jobs if job["id"] == job_id)
    except (OSError, ValueError, KeyError, TypeError, StopIteration):
        return {}
