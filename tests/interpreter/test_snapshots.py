"""Checkpoints keep every kind of value, cost only what changed, and refuse bytes that are not one."""

import random

import pytest

from interpreter.snapshot import DamagedSnapshot, decode_value, encode_value
from interpreter.snapshot.decoder import Decoder
from interpreter.snapshot.writer import Writer
from interpreter.values.arrays import Array, ArrayList
from interpreter.values.base import Value
from interpreter.values.objects import PSObject
from interpreter.values.tables import Hashtable
from tests.harness import MemoryHost, attempt, link_text


class SizeHost(MemoryHost):
    def __init__(self):
        super().__init__()
        self.sizes = []

    def checkpoint(self, snapshot, suspending):
        self.sizes.append(len(snapshot.data))
        return super().checkpoint(snapshot, suspending)


def sizes(body, folder):
    host = SizeHost()
    outcome = attempt(link_text(f"workflow Main {{ {body} }}", folder), host, folder)
    assert not outcome.reason
    return host.sizes


@pytest.mark.parametrize(
    "change",
    [
        "",
        "$big[5].Name = $n",
        "$big += $n",
        "$null = $list.Add($n)",
        "$table[$n] = $n",
        '$table.Remove("key$n")',
        "$holder.Items += $n",
    ],
)
def test_a_checkpoint_costs_what_changed(change, tmp_path):
    state = """
        $big = InlineScript { 1..3000 | ForEach-Object { [pscustomobject]@{ Name = "vm$_"; Tags = @{ n = $_ } } } }
        $list = [Collections.ArrayList]$big; $text = 'x' * 100000; $holder = @{ Items = @(1..3000) }
        $table = @{}; foreach ($i in 1..3000) { $table["key$i"] = $i }
    """
    base, *deltas = sizes(f"{state} foreach ($n in 1..20) {{ {change}; Checkpoint-Workflow }}", tmp_path)
    assert base > 300_000
    assert max(deltas) < 1_000


def test_deltas_are_compacted_so_that_a_resume_stays_small(tmp_path):
    host = MemoryHost()
    attempt(
        link_text("workflow Main { for ($i = 0; $i -lt 5000; $i++) { Checkpoint-Workflow } }", tmp_path), host, tmp_path
    )
    assert len(host.chunks) < 1_000


def picture(value, seen):
    """The graph's shape, with shared references numbered."""
    if not isinstance(value, Value):
        return value
    if id(value) in seen:
        return seen[id(value)]
    seen[id(value)] = f"#{len(seen)}"
    pairs = enumerate(value) if isinstance(value, Array) else value.values.items()
    return type(value).__name__, [(key, picture(item, seen)) for key, item in pairs]


@pytest.mark.parametrize("seed", range(30))
def test_no_change_is_missed_at_any_depth(seed):
    rng = random.Random(seed)
    root = Array([Hashtable()])
    made = [root, root[0]]
    writer, chunks = Writer(()), []

    def something():
        if rng.random() < 0.3:
            made.append(rng.choice([Array, ArrayList, Hashtable, PSObject.of])())
            return made[-1]
        return rng.choice([rng.choice(made), rng.randrange(9), "text" * rng.choice([1, 100]), None, 1.5])

    for _ in range(60):
        for _ in range(rng.randrange(8)):
            target = rng.choice(made)
            if not isinstance(target, Array):
                key = rng.choice("abcde")
                target.put(key, something()) if rng.random() < 0.7 else target.remove(key)
            elif not target or rng.random() < 0.5:
                rng.choice(
                    [target.append, lambda item, t=target: t.insert(0, item), lambda item, t=target: t.extend([item])]
                )(something())
            else:
                index = rng.randrange(len(target))
                rng.choice(
                    [
                        target.pop,
                        target.__delitem__,
                        lambda i, t=target: t.put(i, something()),
                        lambda i, t=target: t.reverse(),
                    ]
                )(index)
        snapshot = writer.snapshot(root)
        chunks = [snapshot.data] if snapshot.is_base else [*chunks, snapshot.data]
        assert picture(Decoder().read(chunks), {}) == picture(root, {})


def test_a_chain_of_any_length_needs_no_stack():
    chain = None
    for _ in range(100_000):
        chain = Array([chain])
    chain, length = decode_value(encode_value(chain)), 0
    while chain is not None:
        chain, length = chain.pop(), length + 1
    assert length == 100_000


def test_damaged_bytes_are_refused_and_never_a_traceback():
    data = encode_value(Hashtable([("list", Array([1, "two", PSObject.of([("A", 3.0)])]))]))
    rng, refused = random.Random(1), 0
    for _ in range(500):
        damaged = bytearray(data[: rng.choice([len(data), rng.randrange(1, len(data))])])
        damaged[rng.randrange(len(damaged))] = rng.randrange(256)
        try:
            decode_value(bytes(damaged))
        except DamagedSnapshot:
            refused += 1
    assert refused > 300


def test_a_later_format_is_refused_by_name():
    data = bytearray(encode_value(1))
    data[1] = 99
    with pytest.raises(DamagedSnapshot, match=r"format 99.*Upgrade"):
        decode_value(bytes(data))


def test_a_checkpoint_writes_the_rows_that_a_childs_file_holds_back(tmp_path):
    class ReadingHost(MemoryHost):
        def checkpoint(self, snapshot, suspending):
            self.found = (tmp_path / "out.txt").read_text()
            return False

    script = "workflow Child { [pscustomobject]@{ Name = 'web' }; Persist }\nworkflow Main { Child > out.txt }"
    attempt(link_text(script, tmp_path), host := ReadingHost(), tmp_path)
    assert host.found.split() == ["Name", "----", "web"]
