"""Countersign's Hermes plugin. It forwards every tool call to the app and waits; it holds no rules."""

import logging
from typing import Any

from .activity import ActivityFeed
from .commands import register_commands
from .gate import Gate
from .identity import Identities
from .link import current_link
from .load_report import report_loaded
from .offerings import register_skills, register_tools
from .transport import ApprovalTransport


def register(ctx: Any) -> None:
    identities = Identities(getattr(ctx, "current_cron_execution", None))
    gate = Gate(identities, has_middleware=hasattr(ctx, "register_middleware"))
    ctx.register_hook("pre_tool_call", gate.before_call)
    ctx.register_hook("post_tool_call", gate.after_call)
    if gate.has_middleware:
        ctx.register_middleware("tool_execution", gate.around_call)

    # Hermes may drop a plugin whose registration raises, and the agent would then run ungoverned.
    try:
        report_loaded(ctx, current_link())
        ActivityFeed(identities).register(ctx)
        tools = register_tools(ctx, gate, current_link().folder)
        register_commands(ctx, tools)
        register_skills(ctx, tools)
        if hasattr(ctx, "register_approval_transport"):
            ctx.register_approval_transport("countersign", ApprovalTransport(gate, current_link()).present)
    except Exception:
        logging.getLogger(__name__).exception("Countersign governs every call, but could not load the rest")
