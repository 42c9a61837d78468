"""How a typed Python function becomes a cmdlet.

    @cmdlet("Get-Greeting")
    def get_greeting(call: Call, *, name: Annotated[str, Param(position=0, pipeline=True)], loud: bool = False) -> str:
        '''Greets someone.'''
        return f"HELLO {name.upper()}" if loud else f"Hello {name}"

The function runs once for each piped object, or once if nothing is piped. What it returns is written
as an expression's value is (None writes nothing), what it yields is written as it is, and `call.emit`
writes too. A command that needs the whole stream, or speed for each object, names its `input`
parameter instead. It then runs once, before any input, and returns a `Sink`:

    @cmdlet("Measure-Count", input=Param(name="InputObject"))
    def measure_count(call: Call) -> Sink:
        items: list[Any] = []
        return Sink(items.append, end=lambda: call.emit(len(items)))

`literal_path` declares -LiteralPath (a trailing underscore is dropped), and a parameter with no default
is mandatory. Annotations give types as in `dotnet/overloads.py`, except that `bool` is a switch, and
`bool | None` one that tells `-Name:$false` from its absence. Arguments are converted before the call.
The docstring's first paragraph is the command's help.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from interpreter.commands.call import Call as Call
from interpreter.commands.model import Sink as Sink

if TYPE_CHECKING:
    from interpreter.commands.cmdlet import Cmdlet
    from interpreter.dotnet.types import NetType

F = TypeVar("F", bound=Callable[..., Any])

DECLARED: dict[str, Cmdlet] = {}
"""The cmdlets of the modules imported so far, by lower-case name."""


class Param(NamedTuple):
    """Several on one parameter give it a different part in each set."""

    position: int | None = None
    mandatory: bool = False
    """For a parameter that has a Python default because other sets leave it out."""
    sets: str = ""
    """The names of its parameter sets, with blanks between; all of them if empty."""
    pipeline: bool = False
    by_name: bool = False
    """Takes the piped object's property of the same name, or of an alias's."""
    remaining: bool = False
    name: str = ""
    """Where the Python name does not give it: `URI`, `AsUTC`."""
    aliases: str = ""
    type: NetType | None = None
    """Where the annotation does not give it, as for a Boolean that is not a switch."""
    choices: Sequence[str] = ()
    """The function gets the spelling given here."""
    limits: tuple[float, float] | None = None
    allow_empty: bool = False
    """Lets a mandatory parameter take null, an empty string or an empty array."""
    help: str = ""
    """What Get-Help says of it."""


def cmdlet(
    name: str,
    *,
    input: Param | None = None,
    default_set: str = "",
    should_process: bool = False,
    lacks: str = "",
    error_source: str = "",
) -> Callable[[F], F]:
    """Declare a cmdlet.

    `input` is the parameter whose values go to the returned sink: each piped object as it is, or else
    the one argument given. `lacks` names, with blanks between, the parameters of PowerShell's command
    that this one refuses. `error_source` ends its errors' FullyQualifiedErrorId; the default is
    `Microsoft.PowerShell.Commands.VerbNounCommand`.
    """

    def declare(function: F) -> F:
        from interpreter.commands.cmdlet import Cmdlet

        DECLARED[name.lower()] = Cmdlet(name, function, input, default_set, should_process, lacks, error_source)
        return function

    return declare
