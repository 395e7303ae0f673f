from typing import TypeVar

Key = TypeVar("Key")
Value = TypeVar("Value")

_CAPACITY = 4096


def remember(table: dict[Key, Value], key: Key, value: Value) -> None:
    """Stores `value`, forgetting what was stored longest ago: a gateway runs for months."""
    table.pop(key, None)
    table[key] = value
    if len(table) > _CAPACITY:
        for old in list(table)[: _CAPACITY // 4]:
            table.pop(old, None)
