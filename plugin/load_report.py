"""Says that this process has loaded the plugin, which is what lets the app call a profile governed.

The report is a file, so it holds whether or not the app is running, and across the app's restarts.
"""

import atexit
import contextlib
import os
import sys
import time
from pathlib import Path
from typing import Any

from . import host
from .client import encode
from .link import Link

# An update replaces the whole folder, so this tells the app which copy the process is running.
_WRITTEN = str(Path(__file__).with_name("__init__.py").stat().st_mtime_ns)


def report_loaded(ctx: Any, link: Link) -> None:
    path = link.folder / "loaded" / f"{os.getpid()}.json"
    report = {
        "pid": os.getpid(),
        "start_time": _start_time(),
        "profile": host.profile_name(link.folder.parent),
        "plugin_written": _WRITTEN,
        "for_all_profiles": not host.loads_plugins_by_profile(),
    }

    def write() -> None:
        with contextlib.suppress(OSError):
            if not path.exists():
                path.parent.mkdir(exist_ok=True)
                path.write_text(encode(report))

    def retract() -> None:
        link.on_greeting = lambda: None
        with contextlib.suppress(OSError):
            path.unlink()

    # A Hermes that has given up on loading the plugin ignores each registration, and returns None for it.
    if hasattr(ctx, "on_unload") and ctx.on_unload(retract) is None:
        return
    # A process that had this id before may have left its report.
    retract()
    write()
    atexit.register(retract)
    # Uninstalling removes the report, but the plugin stays loaded and works again after an install.
    link.on_greeting = write


def _start_time() -> int | None:
    """In hundredths of a second, as Hermes counts it. Outside Linux, any time while it runs will do."""
    if sys.platform != "linux":
        return int(time.time() * 100)
    try:
        return int(Path("/proc/self/stat").read_bytes().rpartition(b")")[2].split()[19])
    except OSError:
        return None
