"""Checking passwords: slowly for whoever guesses, and quickly for a client that sends the right one each time."""

from __future__ import annotations

import hmac
import ipaddress
import math
import os
import threading
import time
from collections.abc import Callable, Hashable
from contextlib import suppress

from runtime.access.hashing import is_password
from runtime.access.model import User
from runtime.installation import Installation
from smaflow.web.problems import Problem

_MOST_KEYS = 10_000


class Allowance:
    """So many failures at once for each key, and then one more every so many seconds."""

    def __init__(self, burst: int, seconds: float, clock: Callable[[], float] = time.monotonic) -> None:
        self._burst, self._seconds, self._clock = burst, seconds, clock
        self._paid_off_at: dict[Hashable, float] = {}

    def wait(self, key: Hashable) -> float:
        """The seconds until another try is allowed."""
        return max(0, self._paid_off_at.get(key, -math.inf) - self._clock() - (self._burst - 1) * self._seconds)

    def spend(self, key: Hashable) -> None:
        now = self._clock()
        self._paid_off_at[key] = max(now, self._paid_off_at.get(key, now)) + self._seconds
        if len(self._paid_off_at) > _MOST_KEYS:
            self._paid_off_at = {key: due for key, due in self._paid_off_at.items() if due > now}


class Passwords:
    def __init__(self) -> None:
        # The tightest limit is on a name from one address, so that a stranger cannot lock its owner out.
        self._allowances = (Allowance(5, 30), Allowance(20, 5), Allowance(50, 10))
        self._hashing = threading.Lock()
        self._key = os.urandom(32)
        self._proved: dict[str, bytes] = {}
        """For each user, a keyed digest of the last password that fitted, and of the hash that it fitted."""

    def check(self, installation: Installation, name: str, password: str, address: str) -> User:
        """Raises a Problem: 401, or 429 after too many failures."""
        name = name.rpartition("\\")[2].lower()[:200]  # SMA's clients send DOMAIN\name.
        keys = ((_network(address), name), _network(address), name)
        self._throttle(keys)
        user = installation.users.get(name)
        password_hash = user and user.password_hash
        proof = hmac.digest(self._key, f"{password_hash} {password}".encode(errors="replace"), "sha256")
        if user and self._is_proved(name, proof):
            return user
        with self._hashing:  # In turns, so that guesses sent all at once are counted like any others.
            self._throttle(keys)
            if (self._is_proved(name, proof) or is_password(password, password_hash or None)) and user:
                self._proved[name] = proof
                return user
            for allowance, key in zip(self._allowances, keys, strict=True):
                allowance.spend(key)
        # A name that is nobody's may be a password, typed in the wrong box.
        installation.audit.record(user.name if user else "(unknown)", address, "sign in", status=401)
        raise Problem(401, "The name or the password is wrong.")

    def _is_proved(self, name: str, proof: bytes) -> bool:
        return hmac.compare_digest(self._proved.get(name, b""), proof)

    def _throttle(self, keys: tuple[Hashable, ...]) -> None:
        seconds = math.ceil(max(allowance.wait(key) for allowance, key in zip(self._allowances, keys, strict=True)))
        if seconds:
            message = f"Too many sign-ins have failed. Try again in {seconds} s."
            raise Problem(429, message, {"Retry-After": str(seconds)})


def _network(address: str) -> str:
    """One IPv6 host has a whole /64 to choose its address from."""
    with suppress(ValueError):
        parsed = ipaddress.IPv6Address(address)
        return str(parsed.ipv4_mapped or ipaddress.IPv6Network((int(parsed), 64), strict=False))
    return address
