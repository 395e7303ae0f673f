"""Edits JSON as text, because decoding and encoding it would turn 1.10 into 1.1 and round long decimals."""

import json
import re
from typing import Any

from .host import Json

_TOKEN_START = re.compile(r"[^\s:,]")

_scan = json.JSONDecoder().raw_decode


def parse_object(text: Any) -> Json | None:
    try:
        value = json.loads(text)
    except (ValueError, TypeError, RecursionError):
        return None
    return value if isinstance(value, dict) else None


def with_member(text: str, key: str, value: Any) -> str:
    """`text` is a JSON object. The member goes last, where it prevails over any that has the same key."""
    members = text.strip()[1:-1].strip()
    added = json.dumps({key: value}, ensure_ascii=False)[1:-1]
    return f"{{{members}, {added}}}" if members else f"{{{added}}}"


def without_member(text: str, unwanted: str) -> str:
    """`text` is a JSON object."""
    kept, end = [], text.index("{") + 1
    while text[start := _next_token(text, end)] != "}":
        key, end = _scan(text, start)
        _, end = _scan(text, _next_token(text, end))
        if key != unwanted:
            kept.append(text[start:end])
    return f"{{{','.join(kept)}}}"


def _next_token(text: str, position: int) -> int:
    return next(_TOKEN_START.finditer(text, position)).start()
