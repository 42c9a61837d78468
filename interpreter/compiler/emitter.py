"""Writing Python: the module, and one function of it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import count

from grammar import nodes
from grammar.source import Source

# Python refuses 20 nested blocks, 100 indents and 200 open brackets. Code near one of these moves to a new function.
_MAX_BLOCKS = 11
_MAX_INDENT = 50
_MAX_EXPRESSION_DEPTH = 20

_BLOCK_WEIGHTS = {"for": 1, "while": 1, "try": 1}

HANDLED_AS_ITEM = "throw(s['_'])"
"""The error being handled, for a function that cannot see the handler's own name for it."""


class Unit:
    """The module."""

    def __init__(
        self, source: Source, script: nodes.Script, workflows: frozenset[str], functions: frozenset[str]
    ) -> None:
        self.source = source
        self.workflows = workflows
        """The lower-case names that mean a workflow here."""
        self.functions = functions
        self.namespaces = tuple(using.name for using in script.usings if using.kind == "namespace")
        self.lines: list[tuple[str, int]] = []
        self.spellings: dict[str, str] = {}
        self.holders: dict[str, str] = {}
        self.blocks: dict[nodes.ScriptBlock, tuple[str, Owner]] = {}
        self.classes: list[nodes.ClassDefinition | nodes.EnumDefinition] = []
        self.sites: dict[nodes.Node, bool] = {}
        self.steps_pipelines = "getsteppablepipeline" in source.text.lower()
        self.reads_success = False
        """Whether anything looks at `$?`. If not, expressions need not set it."""
        for node in script.walk():
            if isinstance(node, nodes.ClassDefinition | nodes.EnumDefinition):
                self.classes.append(node)
            elif isinstance(node, nodes.Chain) or (isinstance(node, nodes.Variable) and node.name == "?"):
                self.reads_success = True
        self._numbers = count(1)
        self._constants: dict[str, str] = {}

    def name(self, prefix: str) -> str:
        return f"{prefix}{next(self._numbers)}"

    def constant(self, expression: str, offset: int = 0) -> str:
        """A name for a value that is made once, when the program is loaded."""
        if expression not in self._constants:
            self._constants[expression] = self.name("k")
            self.lines.append((f"{self._constants[expression]} = {expression}", offset))
        return self._constants[expression]

    def holder(self, key: str) -> str:
        """The local in which reads of a variable's members hold its value."""
        return self.holders.setdefault(key, f"h{len(self.holders)}")

    def key(self, name: str) -> str:
        key = name.lower()
        self.spellings.setdefault(key, name)
        return "_" if key == "psitem" else key


@dataclass
class Owner:
    """The script block, function, method or workflow whose statements are being compiled."""

    in_body: bool = False
    """A workflow's own statements."""
    is_method: bool = False
    is_called: bool = False
    """A function, a method or a script block, which a loop elsewhere may run."""
    block_key: int | None = None
    """Set where PowerShell would give the variables that it assigns local slots, which start as null."""
    parameters: frozenset[str] = frozenset()
    mentions: set[str] = field(default_factory=set)
    """The keys of the variables in it, and of those in inner blocks that reach it."""
    hoisted: list[str] = field(default_factory=list)


class Emitter:
    """One function."""

    def __init__(self, unit: Unit, owner: Owner, offset: int, *, resumable: bool = False) -> None:
        self.unit = unit
        self.owner = owner
        self.offset = offset
        """Where in the source the next lines come from."""
        self.is_generator = resumable
        self.resumable = resumable
        """Whether the present statement can hold a checkpoint, and so must be able to be re-entered."""
        self.out = "out"
        self.owners_out: str | None = "out"
        """Where `return` writes, if that is within reach."""
        self.collectors: tuple[str, ...] = ()
        """The lists of the statements whose output is being assigned. A `return` writes what they have so far."""
        self.can_return = True
        """Whether Python's `return` ends the owner from here."""
        self.catches_return = False
        self.root = self
        self.loop: nodes.Loop | None = None
        """The loop that Python's `break` would leave."""
        self.handled: str | None = None
        """The error that the enclosing `catch` is handling."""
        self.in_inner_scope = False
        self.assigns_to = "s"
        """The statements of a parallel block share its scope, and have their own only for `$_` and loop variables."""
        self.loop_variables: frozenset[str] = frozenset()
        self.is_hot = owner.is_called
        """Whether the present statement may run often enough to repay longer code."""
        self.has_formula = False
        """Whether the present expression is what runs when a formula's test has failed."""
        self.depth = 0
        self._lines: list[tuple[int, str, int]] = []
        self._temps = 0
        self._indent = 1
        self._blocks = 0

    def inner(self, *, resumable: bool = False, same_out: bool = False) -> Emitter:
        """A function that this one calls to run some of its statements."""
        inner = Emitter(self.unit, self.owner, self.offset, resumable=resumable)
        inner.root, inner.can_return, inner._temps = self.root, False, self._temps
        inner.owners_out = "out" if same_out and self.out == self.owners_out else None
        inner.handled = self.handled and HANDLED_AS_ITEM
        inner.in_inner_scope, inner.is_hot, inner.has_formula = self.in_inner_scope, self.is_hot, self.has_formula
        inner.assigns_to, inner.loop_variables = self.assigns_to, self.loop_variables
        return inner

    @property
    def is_too_deep(self) -> bool:
        return self._blocks > _MAX_BLOCKS or self._indent > _MAX_INDENT

    @property
    def expression_is_too_deep(self) -> bool:
        return self.depth > _MAX_EXPRESSION_DEPTH

    def temp(self) -> str:
        self._temps += 1
        return f"t{self._temps}"

    @contextmanager
    def reusing_temps(self) -> Iterator[None]:
        """Around a statement. Each local adds to the cost of calling the function."""
        in_use = self._temps
        yield
        self._temps = in_use

    def line(self, text: str) -> None:
        self._lines.append((self._indent, text, self.offset))

    def hold(self, expression: str) -> str:
        """Evaluate now, and return a name for the value."""
        if expression.isidentifier():
            return expression
        name = self.temp()
        self.line(f"{name} = {expression}")
        return name

    @contextmanager
    def block(self, header: str | None, weight: int = 0) -> Iterator[None]:
        """Indent under `header:`, or do nothing if there is none. `weight` overrides how Python counts it."""
        if header is None:
            yield
            return
        self.line(f"{header}:")
        weight, before, offset = (
            weight or _BLOCK_WEIGHTS.get(header.partition(" ")[0], 0),
            len(self._lines),
            self.offset,
        )
        self._indent += 1
        self._blocks += weight
        yield
        if len(self._lines) == before:
            self.line("pass")
        self._indent -= 1
        self._blocks -= weight
        self.offset = offset

    @contextmanager
    def setting(self, **changes: object) -> Iterator[None]:
        outer = {name: getattr(self, name) for name in changes}
        vars(self).update(changes)
        yield
        vars(self).update(outer)

    # Re-entry. Spans nest, so comparing `r` with the end of a node says whether that node is still to run.

    def unless_past(self, node: nodes.Node) -> str | None:
        """The header that skips `node` when re-entering at a later place."""
        return f"if r < {node.end}" if self.resumable else None

    def unless_resuming(self) -> str | None:
        return "if r < 0" if self.resumable else None

    def choose(self, test: str, body: nodes.Node) -> str:
        """The condition of a clause. On re-entry it is not evaluated again."""
        return f"({test} if r < 0 else r < {body.end})" if self.resumable else test

    def keep(self, role: str, start: int, end: int, expression: str, name: str = "") -> str:
        """Evaluate into a name whose value a checkpoint within that span keeps."""
        if not self.resumable:
            return self.hold(expression)
        name, slot = name or self.temp(), f"f.slots[{start, end, role}]"
        self.line(f"{name} = {slot} = {expression} if r < {start} else {slot}")
        return name

    def finish(self, prefix: str = "f", parameters: str = "x, s, out") -> str:
        """Add the function to the module, and return its name."""
        name, lines = self.unit.name(prefix), self._lines or [(1, "pass", self.offset)]
        if self.catches_return:
            result = "return e.value" if self.owner.is_method else "write(out, e.value)"
            body = [(indent + 1, text, offset) for indent, text, offset in lines]
            lines = [(1, "try:", self.offset), *body, (1, "except Return as e:", self.offset), (2, result, self.offset)]
        if self.is_generator:
            parameters += ", f, r"
            lines = [*lines, (1, "yield from ()", self.offset)]
        self.unit.lines.append((f"def {name}({parameters}):", self.offset))
        self.unit.lines += [(" " * indent + text, offset) for indent, text, offset in lines]
        return name


def tuple_of(items: Iterable[str]) -> str:
    return f"({''.join(f'{item}, ' for item in items)})"
