"""Ways to spoil a good input."""

import re
from typing import NamedTuple

ODD_CHARACTERS = "\0\n\r\t \x7f\x85\xa0ß٣²İ\u2028\ufeff\ud800😀"
ODD_NUMBERS = ("0", "-1", "00", "999999", "2147483647", "2147483648", "9" * 20, "9" * 5000, "1e400")
_TOKEN = re.compile(r"\w+|.", re.DOTALL)


def words(text, form=" {} "):
    return map(form.format, text.split())


def _span(tokens, dice, longest):
    start = dice.randrange(len(tokens) + 1)
    return slice(start, start + dice.randint(0, longest))


def mutate(seeds, marks, dice):
    """One of the seeds, with a few runs of its tokens dropped, repeated, or replaced by marks or another's tokens."""
    tokens = _TOKEN.findall(dice.choice(seeds))
    for _ in range(dice.choice([1, 1, 2, 3, 6])):
        span, other = _span(tokens, dice, dice.choice([0, 1, 1, 4, 40])), _TOKEN.findall(dice.choice(seeds))
        tokens[span] = dice.choice(
            [
                [],
                [dice.choice(marks)],
                dice.choices(marks, k=dice.randint(1, 4)),
                [dice.choice([*ODD_CHARACTERS, *ODD_NUMBERS])],
                tokens[span] * dice.choice([2, 3, 30]),
                other[_span(other, dice, 8)],
            ]
        )
    return "".join(tokens)


class Pump(NamedTuple):
    """A text that can be made as long as is wanted, by repeating `opening` and `closing`."""

    head: str
    opening: str
    middle: str = ""
    closing: str = ""
    tail: str = ""

    def times(self, count):
        return self.head + self.opening * count + self.middle + self.closing * count + self.tail

    def of_length(self, length):
        return self.times(length // len(self.opening + self.closing) + 1)


def pump(seeds, marks, dice):
    """Repeats a few of a seed's tokens or marks, often before an ending that makes a parser go back over them."""
    tokens = _TOKEN.findall(dice.choice(seeds))
    span = _span(tokens, dice, 4)
    piece = "".join((dice.random() < 0.5 and tokens[span]) or dice.choices(marks, k=dice.randint(1, 2)))
    ending = dice.choice(["", dice.choice(marks), *["".join(tokens[span.start :])] * 2])
    return Pump("".join(tokens[: span.start]), piece, ending)


def mutate_bytes(data, dice):
    spoiled = bytearray(data)
    for _ in range(dice.choice([1, 1, 2, 8])):
        span = _span(spoiled, dice, dice.choice([1, 1, 1, 16]))
        # In MessagePack, these announce four thousand million items, or nest.
        boast = dice.choice([b"\xdd", b"\xdf", b"\xdb", b"\xc6"]) + b"\xff" * 4
        same_size = dice.randbytes(len(spoiled[span]))
        spoiled[span] = dice.choice([b"", same_size, same_size, same_size, boast, b"\x91" * 100_000])
    return bytes(spoiled)


def mutate_tree(tree, dice):
    """Changes nested lists and dicts in place, so that what comes out is well formed but means something else."""
    places, pending = [], [tree]
    while pending:
        node = pending.pop()
        keys = list(node) if isinstance(node, dict) else range(len(node))
        places += ((node, key) for key in keys)
        pending += (node[key] for key in keys if isinstance(node[key], list | dict))
    (node, key), (other, other_key) = dice.choice(places), dice.choice(places)
    alike = [each[at] for each, at in dice.choices(places, k=30) if type(each[at]) is type(node[key])]
    odd = [None, True, -1, 0, 2**31, 2**63 - 1, 1e308, float("nan"), "", "a", b"a", [], {}, [1], ["list"]]
    large = [["bytearray", 2**31], ["array type", ["type", "System.Int32"], 2**31], ["decimal", "1e999999999"]]
    if dice.random() < 0.15:
        del node[key]
    else:
        node[key] = _copy(dice.choice(dice.choice([odd, odd, large, [other[other_key]], *[alike or odd] * 3])))


def _copy(node):
    if isinstance(node, dict):
        return {key: _copy(item) for key, item in node.items()}
    return list(map(_copy, node)) if isinstance(node, list) else node
