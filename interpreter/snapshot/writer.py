"""A job's checkpoints: one base, then deltas that hold only what changed.

A Tracked object reports its own changes to its `Entry`. Any other is encoded at every checkpoint and
written if its bytes differ. Those are found from the root, or, where only a clean object refers to
one, from the list of such anchored objects.
"""

from __future__ import annotations

from collections.abc import Sequence
from threading import get_ident
from typing import Any
from weakref import ref

from msgspec import Raw

from interpreter.host import Snapshot
from interpreter.program import Program
from interpreter.snapshot import FORMAT_VERSION, MAX_CHECKPOINT_BYTES, SnapshotTooLarge
from interpreter.snapshot.encoder import Encoder, pack
from interpreter.values.base import Frozen, Tracked, Value

_CHUNK_OVERHEAD = 100
_SMALLEST_BUDGET = 128 * 1024


class Entry:
    """One object's place in a run of checkpoints. It refers to the object weakly, so as not to keep it alive."""

    __slots__ = ("ledger", "number", "operations", "reports_changes", "rewrites", "round", "stored", "subject")

    def __init__(self, ledger: Ledger, number: int, subject: Value) -> None:
        self.ledger = ledger
        self.number = number
        self.reports_changes = isinstance(subject, (Tracked, Frozen))
        self.subject = ref(subject)
        self.operations: list[tuple[Any, ...]] | None = None
        """The calls since the last checkpoint; None while the object is clean."""
        self.rewrites = False
        self.round = 0
        self.stored = b""

    def rewrite(self) -> None:
        if self.operations is None:
            self.ledger.dirty.append(self)
        self.operations, self.rewrites = [], True

    def log(self, size: int, *operation: Any) -> None:
        """Record a call that changed an object of `size` items, unless the calls now outweigh the object."""
        if get_ident() != self.ledger.thread:
            self.rewrite()  # Calls from several threads may be logged in another order than they were made.
        elif self.operations is None:
            self.ledger.dirty.append(self)
            self.operations = [operation]
        elif len(self.operations) > size:
            self.rewrite()
        elif not self.rewrites:
            self.operations.append(operation)


class Inlined:
    """Stands for the values that a ledger wrote within their holders. It cannot find those again, to rewrite them."""

    has_changed = False


class Ledger(Encoder):
    """One base and its deltas."""

    def __init__(self, pinned: Sequence[Program]) -> None:
        super().__init__(pinned)
        self.thread = get_ident()
        self.dirty: list[Entry] = []
        self.inlined = Inlined()
        self._anchored: dict[int, Entry] = {}
        self._unchecked: list[tuple[Entry, Value]] = []
        self._anchoring = False
        self._round = 0

    def reference(self, value: Any) -> list[int]:
        entry: Entry | None = value.entry
        if entry is None or entry.ledger is not self:
            self.count += 1
            entry = value.entry = Entry(self, self.count, value)
            if entry.reports_changes:
                self.pending.append((entry.number, value))
        if entry.reports_changes:
            return [entry.number]
        if self._anchoring:
            self._anchored[entry.number] = entry
        if entry.round != self._round:
            entry.round = self._round
            self._unchecked.append((entry, value))
        return [entry.number]

    def inline(self, value: Frozen) -> list[Any]:
        value.inlined = self.inlined
        return self.contents(value)

    def document(self, root: Any) -> bytes:
        self._round += 1
        self._anchoring, self.records, self.text_length = False, [], 0
        encoded = self.encode(root)
        for entry in list(self._anchored.values()):
            if (subject := entry.subject()) is None:
                del self._anchored[entry.number]
            else:
                self.reference(subject)
        self._write_changes()
        while self.pending or self._unchecked:
            self._anchoring = bool(self.pending)
            if self.pending:
                self.records.append(self.record(*self.pending.pop()))
            else:
                self._write_if_changed(*self._unchecked.pop())
        # Where the strings alone are too long, no memory is spent on finding out by how much.
        if self.text_length <= MAX_CHECKPOINT_BYTES:
            data = pack([FORMAT_VERSION, encoded, self.records])
            if len(data) <= MAX_CHECKPOINT_BYTES:
                return data
        raise SnapshotTooLarge

    def _write_changes(self) -> None:
        self._anchoring = True
        while self.dirty:
            entry = self.dirty.pop()
            if entry.operations is not None and (subject := entry.subject()) is not None:
                if entry.rewrites:
                    self.pending.append((entry.number, subject))
                else:
                    self.records.append([entry.number, None, self.encode(entry.operations)])
            entry.operations, entry.rewrites = None, False

    def _write_if_changed(self, entry: Entry, value: Value) -> None:
        if value.never_changes and entry.stored:
            for name in value.saved or ():
                if isinstance(part := getattr(value, name), Value):
                    self.reference(part)
            return
        data = pack(self.record(entry.number, value))
        if data != entry.stored:
            entry.stored = data
            self.records.append(Raw(data))


class Writer:
    """Starts a new base when the deltas outweigh the old one, so that a resume never reads much more than the state."""

    def __init__(self, pinned: Sequence[Program]) -> None:
        self._pinned = pinned
        self._ledger = Ledger(pinned)
        self._budget = 0

    def snapshot(self, root: Any) -> Snapshot:
        is_base = self._budget <= 0 or self._ledger.inlined.has_changed
        if is_base:
            self._ledger = Ledger(self._pinned)
        data = self._ledger.document(root)
        self._ledger.records = []
        self._budget = max(2 * len(data), _SMALLEST_BUDGET) if is_base else self._budget - len(data) - _CHUNK_OVERHEAD
        return Snapshot(data, is_base)
