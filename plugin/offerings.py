"""The tools and skills that the plugin gives the model."""

import json
import logging
import re
from functools import partial
from pathlib import Path
from typing import Any

from .gate import TOOLSET, Gate
from .link import TOOLS_FILE

_SKILLS = Path(__file__).parent / "skills"

logger = logging.getLogger(__name__)


def register_tools(ctx: Any, gate: Gate, folder: Path) -> set[str]:
    """Registers the tools that the app listed for this profile, and returns their names."""
    try:
        listings = list(json.loads((folder / TOOLS_FILE).read_bytes())["tools"])
    except FileNotFoundError:
        return set()
    except (OSError, ValueError, KeyError, TypeError) as error:
        logger.warning("Countersign's list of tools cannot be read: %r", error)
        return set()
    names = set()
    for listing in listings:
        try:
            name = listing["name"]
            schema = {key: listing[key] for key in ("name", "description", "parameters")}
            ctx.register_tool(name=name, toolset=TOOLSET, schema=schema, handler=partial(gate.run_tool, name))
            names.add(name)
        except Exception as error:
            logger.warning("One of Countersign's tools could not be registered: %r", error)
    return names


def register_skills(ctx: Any, tools: set[str], folder: Path = _SKILLS) -> None:
    """A skill whose front matter has `requires_tools: [a, b]` is registered only beside those tools."""
    for path in sorted(folder.glob("*/SKILL.md")):
        front_matter = path.read_text(encoding="utf-8").partition("\n---")[0]
        if set(re.findall(r"[\w.]+", _field(front_matter, "requires_tools"))) <= tools:
            ctx.register_skill(path.parent.name, path, _field(front_matter, "description"))


def _field(front_matter: str, name: str) -> str:
    """A value with its continuation lines. The standard library has no YAML parser."""
    found = re.search(rf"^( *){name}:(.*(?:\n\1[ -].*)*)", front_matter, re.MULTILINE)
    return " ".join(found[2].split()).lstrip(">|- ").strip("'\"") if found else ""
