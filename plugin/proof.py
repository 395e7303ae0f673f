"""Has the other end of a new connection show that it is the app, before the badge is sent over it.

main/system/gate-proof.ts does the same sums.
"""

import hashlib
import hmac
import json
import os

from .wire import Connection


class UnknownBadge(Exception):
    pass


def require_proof(connection: Connection, badge: str, is_tunnel: bool, timeout: float) -> None:
    """Raises `ValueError` for anything but the app. Through a tunnel, the app sees another peer than us."""
    key = hashlib.sha256(badge.encode()).hexdigest().encode()

    def keyed(text: str) -> str:
        return hmac.new(key, text.encode(), "sha256").hexdigest()

    nonce = os.urandom(16).hex()
    status, body = connection.exchange(f"GET /v1/proof?holder={keyed('holder')}&nonce={nonce}", b"", timeout)
    if status == 401:
        raise UnknownBadge
    answer = json.loads(body)
    peer = answer["peer"] if is_tunnel else connection.own_address
    if answer["proof"] != keyed(f"proof {nonce} {peer}"):
        raise ValueError("the proof is wrong")
