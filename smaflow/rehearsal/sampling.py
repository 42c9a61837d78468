"""After which actions to crash."""

from __future__ import annotations

from collections import defaultdict
from itertools import chain, islice, zip_longest

from smaflow.rehearsal.actions import Action, Kind, Site

MOST_CRASHES = 100
_EFFECTS_IN_ALL = 20_000
"""Each crash costs a whole run, so a longer run gets fewer."""


def crash_points(actions: list[Action]) -> list[Action]:
    """Every effect, and each checkpoint that no effect follows: a crash after one that does shows the same."""
    return [
        action
        for action, following in zip_longest(actions, actions[1:])
        if action.site.kind is not Kind.CHECKPOINT or following is None or following.site.kind is Kind.CHECKPOINT
    ]


def sample(points: list[Action], limit: int | None) -> list[Action]:
    """Each line gets a turn before any gets another. With no limit given, each gets at least that one."""
    by_site: dict[Site, list[Action]] = defaultdict(list)
    for action in points:
        by_site[action.site].append(action)
    limit = limit or max(len(by_site), min(MOST_CRASHES, _EFFECTS_IN_ALL // (len(points) or 1)))
    rounds = zip_longest(*map(_spread, by_site.values()))
    chosen = set(islice(filter(None, chain.from_iterable(rounds)), limit))
    return [action for action in points if action in chosen]


def _spread(actions: list[Action]) -> list[Action]:
    """The last, the first, the middle, the quarters, and so on."""
    last, digits = len(actions) - 1, len(actions).bit_length()
    return [actions[n] for n in sorted(range(last + 1), key=lambda n: (n != last, f"{n:0{digits}b}"[::-1]))]
