"""How a run that crashed differs from runs that did not."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeVar

from smaflow.rehearsal.actions import Action, Kind, Site
from smaflow.rehearsal.results import Result, Thing, things_of

T = TypeVar("T")


class Repeat(NamedTuple):
    action: Action
    is_unavoidable: bool
    """A checkpoint follows it at once, so only a crash between the two repeats it."""
    needs_splitting: bool
    """It shares an activity with a later action, and no checkpoint can come between them."""


class Change(NamedTuple):
    crash_after: Action
    subject: str
    """The same for changes that are one finding."""
    text: str
    is_unavoidable: bool


def _differs(first: Counter[T], second: Counter[T], crashed: Counter[T]) -> bool:
    """What two runs without a crash disagree on, such as a time or a GUID, is no difference."""
    return bool((first & second) - crashed) or first.total() == second.total() != crashed.total()


def _by_site(result: Result) -> dict[Site, list[Action]]:
    found = defaultdict(list)
    for action in result.actions:
        found[action.site].append(action)
    return found


class Baseline:
    def __init__(self, first: Result, second: Result, is_harmless: Callable[[Action], bool]) -> None:
        self._first, self._second = first, second
        self._first_sites, self._second_sites = _by_site(first), _by_site(second)
        self._is_harmless = is_harmless
        touched = [{thing for action in run.actions for thing in things_of(action)} for run in (first, second)]
        self._named_alike = touched[0] & touched[1]

    def compare(self, crash_after: Action, crashed: Result) -> tuple[list[Repeat], list[Change]]:
        first, second, sites = self._first, self._second, _by_site(crashed)
        changed = {t for t in self._named_alike if _differs(first.things[t], second.things[t], crashed.things[t])}
        repeats, explained = [], set[Thing]()
        for site, actions in sites.items():
            if again := self._ran_again(site, actions, crashed, changed):
                explained.update(thing for action in actions for thing in things_of(action))
                usual = self._first_sites.get(site) or actions
                if not self._is_harmless(again):
                    is_unavoidable = all(action.is_checkpointed for action in usual)
                    repeats.append(Repeat(again, is_unavoidable, any(action.shares_activity for action in usual)))
        if first.state == second.state != crashed.state:
            return repeats, [Change(crash_after, "ending", f"the job {crashed.ending}", False)]
        changes = [Change(crash_after, subject, text, False) for subject, text in self._left_out(sites)]
        follows_from_the_gap = crash_after.is_checkpointed and bool(repeats) and all(r.is_unavoidable for r in repeats)
        for subject, text in (*self._other_output(crashed), *self._other_things(changed - explained, crashed)):
            changes.append(Change(crash_after, subject, text, follows_from_the_gap))
        return repeats, changes

    def _ran_again(self, site: Site, actions: list[Action], crashed: Result, changed: set[Thing]) -> Action | None:
        """One that the site did once too often, if that matters."""
        first, second = self._first_sites.get(site, []), self._second_sites.get(site, [])
        if site.kind in (Kind.LOOK, Kind.CHECKPOINT):
            return None
        seen, usual = Counter(map(str, actions)), Counter(map(str, first)) | Counter(map(str, second))
        doubled = [action for action in actions if seen[str(action)] > max(usual[str(action)], 1)]
        if len(actions) <= max(len(first), len(second), 1) and not any(usual[str(action)] for action in doubled):
            return None
        if site.kind is not Kind.CHANGE:
            # Writing the same again leaves no trace. A second file under a new name does.
            is_changed = any(thing in changed for action in actions for thing in things_of(action))
            if not is_changed and self._leftovers(actions, crashed) <= self._leftovers(first, self._first):
                return None
        return (doubled or actions)[0]

    def _leftovers(self, actions: list[Action], result: Result) -> int:
        things = {thing for action in actions for thing in things_of(action)}
        return sum(bool(result.things[thing]) for thing in things - self._named_alike)

    def _left_out(self, sites: dict[Site, list[Action]]) -> Iterator[tuple[str, str]]:
        """Work that the crash brought about, or lost, as when a marker is written before the step itself."""
        for site, first in self._first_sites.items():
            second, actions = self._second_sites.get(site, []), sites.get(site, [])
            if site.kind is Kind.CHANGE:
                lost = (Counter(map(str, first)) & Counter(map(str, second))) - Counter(map(str, actions))
                if lost or len(actions) < min(len(first), len(second)):
                    yield str(site), f"{next(iter(lost), first[-1])} (line {site.position.line}) never ran"
        for site, actions in sites.items():
            is_new = site not in self._first_sites and site not in self._second_sites
            if site.kind is Kind.CHANGE and is_new and not self._is_harmless(actions[0]):
                yield str(site), f"{actions[0]} (line {site.position.line}) ran, which it otherwise does not"

    def _other_output(self, crashed: Result) -> Iterator[tuple[str, str]]:
        first, second = self._first.output, self._second.output
        if _differs(first, second, crashed.output):
            lost = next(iter((first & second) - crashed.output), None)
            gained = next(iter(crashed.output - (first | second)), None)
            parts = [f"lacks '{lost}'"] * bool(lost) + [f"gains '{gained}'"] * bool(gained)
            yield "output", f"the output {' and '.join(parts) or 'is shorter'}"

    def _other_things(self, things: set[Thing], crashed: Result) -> Iterator[tuple[str, str]]:
        for thing in sorted(things):
            was, now = self._first.things[thing], crashed.things[thing]
            how = "has other content" if was and now else "is missing" if was else "is left over"
            yield thing[1], f"the {thing[0]} {self._first.mask(crashed.mask(thing[1]))} {how}"
