"""Compares our trees with those of PowerShell's own parser, as sets of (kind, start, end, detail)."""

import json
import subprocess
from bisect import bisect_left
from pathlib import Path

from grammar import nodes
from grammar.diagnostics import SourceError
from grammar.parser import parse

# PowerShell 7 still builds the tree for these. They are about workflows, or about what is installed.
NOT_SYNTAX = {
    "WorkflowNotSupportedInPowerShellCore",
    "KeywordParameterReservedForFutureUse",
    "UnexpectedKeyword",
    "TypeNotFound",
    "ModuleNotFoundDuringParse",
    "ErrorLoadingAssembly",
}

KINDS = {
    nodes.ArrayExpression: ["ArrayExpression"],
    nodes.ArrayLiteral: ["ArrayLiteral"],
    nodes.Assignment: ["AssignmentStatement"],
    nodes.Attribute: ["Attribute"],
    nodes.Attributed: ["AttributedExpression"],
    nodes.Binary: ["BinaryExpression"],
    nodes.Cast: ["ConvertExpression"],
    nodes.Catch: ["CatchClause"],
    nodes.Command: ["Command"],
    nodes.CommandParameter: ["CommandParameter"],
    nodes.Data: ["DataStatement"],
    nodes.Do: ["DoWhileStatement", "DoUntilStatement"],
    nodes.Exit: ["ExitStatement"],
    nodes.ExpandableString: ["ExpandableStringExpression"],
    nodes.For: ["ForStatement"],
    nodes.ForEach: ["ForEachStatement"],
    nodes.FunctionDefinition: ["FunctionDefinition"],
    nodes.HashLiteral: ["Hashtable"],
    nodes.If: ["IfStatement"],
    nodes.Index: ["IndexExpression"],
    nodes.Jump: ["BreakStatement", "ContinueStatement"],
    nodes.Member: ["MemberExpression"],
    nodes.MethodDefinition: ["FunctionMember"],
    nodes.MethodCall: ["InvokeMemberExpression"],
    nodes.Number: ["ConstantExpression"],
    nodes.Parallel: ["BlockStatement"],
    nodes.Parameter: ["Parameter"],
    nodes.Paren: ["ParenExpression"],
    nodes.Redirection: ["FileRedirection", "MergingRedirection"],
    nodes.Return: ["ReturnStatement"],
    nodes.String: ["StringConstantExpression"],
    nodes.SubExpression: ["SubExpression"],
    nodes.Switch: ["SwitchStatement"],
    nodes.Ternary: ["TernaryExpression"],
    nodes.Throw: ["ThrowStatement"],
    nodes.Trap: ["TrapStatement"],
    nodes.Try: ["TryStatement"],
    nodes.TypeLiteral: ["TypeExpression"],
    nodes.Unary: ["UnaryExpression"],
    nodes.Variable: ["VariableExpression"],
    nodes.While: ["WhileStatement"],
    nodes.ClassDefinition: ["TypeDefinition"],
}
OUR_KIND = {f"{theirs}Ast": ours.__name__ for ours, names in KINDS.items() for theirs in names}
SAME_KIND = {
    nodes.Increment: nodes.Unary,
    nodes.Sequence: nodes.Parallel,
    nodes.EnumDefinition: nodes.ClassDefinition,
}


def differences(pwsh, sources, folder):
    """Each source on which the two parsers disagree, with how. Both refusing it is agreement."""
    request, answer = folder / "scripts.json", folder / "trees.jsonl"
    request.write_text(json.dumps([source.text for source in sources]))
    describe = Path(__file__).with_name("describe.ps1")
    subprocess.run([pwsh, "-NoProfile", "-File", describe, request, answer], check=True, timeout=600)
    trees = [json.loads(line) for line in answer.read_text(encoding="utf-8").splitlines()]
    found = ((source, _difference(source, *tree)) for source, tree in zip(sources, trees, strict=True))
    return [(source, difference) for source, difference in found if difference]


def _difference(source, errors, their_nodes):
    errors = set(errors) - NOT_SYNTAX
    try:
        script = parse(source)
    except SourceError as error:
        return None if errors else f"only we refuse: {error}"
    if errors:
        return f"only PowerShell refuses: {sorted(errors)}"
    ours, skipped = _describe_ours(script, source.text)
    theirs = {
        fact
        for fact in _describe_theirs(their_nodes, source.text)
        if not any(start <= fact[1] and fact[2] <= end for start, end in skipped)
    }
    ours = {fact for fact in ours if not any(start <= fact[1] and fact[2] <= end for start, end in skipped)}

    def show(facts):
        first = sorted(facts, key=lambda fact: fact[1:3])[:3]
        return [
            (kind, source.position(start).line, source.text[start:end][:60], rest) for kind, start, end, rest in first
        ]

    return None if ours == theirs else f"only ours: {show(ours - theirs)}; only PowerShell's: {show(theirs - ours)}"


def _describe_theirs(their_nodes, text):
    astral = [index for index, character in enumerate(text) if character > "\uffff"]
    second_units = [index + count + 1 for count, index in enumerate(astral)]
    for name, start, end, detail in their_nodes:
        is_implied = start == end or (name, detail) == ("ConstantExpressionAst", "Boolean True")
        if (kind := OUR_KIND.get(name)) and not is_implied:
            start, end = (offset - bisect_left(second_units, offset) for offset in (start, end))
            if kind == "Variable":
                detail = detail.lower().removeprefix("using:")
            elif detail.startswith("Double ") and kind == "Number":
                detail = f"Double {float(detail.split()[1])}"
            yield kind, start, end, detail


def _describe_ours(script, text):
    """Our facts, and the stretches of text that the two trees hold in forms that cannot be compared."""
    facts, skipped, parts = set(), [], set()
    for node in script.walk():
        kind = SAME_KIND.get(type(node), type(node))
        if kind in KINDS and node not in parts:
            # PowerShell leaves a closing & out of an assignment's extent.
            is_job = isinstance(node, nodes.Assignment) and isinstance(node.value, nodes.Background)
            facts.add((kind.__name__, node.start, node.value.pipeline.end if is_job else node.end, _detail(node)))
        match node:
            case nodes.ExpandableString():
                parts.update(part for part in node.parts if isinstance(part, nodes.String))
            case nodes.Parameter():
                start = text.index("$", node.attributes[-1].end if node.attributes else node.start)
                braces = 2 * (text[start + 1] == "{")
                facts.add(("Variable", start, start + 1 + len(node.name) + braces, node.name.lower()))
            case nodes.SwitchClause(pattern=None):
                skipped.append((node.start, node.start + len("default")))
            case nodes.Using() | nodes.Verbatim():
                skipped.append((node.start, node.end))
            case nodes.ForEach(throttle=nodes.Node() as limit):
                skipped.append((limit.start, limit.end))
            case nodes.MethodDefinition():
                name_start = text.rindex(node.name, 0, node.body.params.start)
                facts.add(("FunctionDefinition", name_start, node.end, ""))
                skipped.append((node.body.params.end, node.body.start))
    return facts, skipped


def _detail(node):
    match node:
        case nodes.String():
            return node.value
        case nodes.ExpandableString():
            holes = iter(range(len(node.parts)))
            return "".join(
                part.value.replace("{", "{{").replace("}", "}}")
                if isinstance(part, nodes.String)
                else f"{{{next(holes)}}}"
                for part in node.parts
            )
        case nodes.Variable(qualifier=None | "using"):
            return node.name.lower()
        case nodes.Variable():
            return f"{node.qualifier}:{node.name.lower()}"
        case nodes.Number(type_name="Decimal"):
            return f"Decimal {node.value:f}"
        case nodes.Number():
            return f"{node.type_name} {node.value}"
        case nodes.Command():
            return str(1 + sum(2 if isinstance(element, nodes.Verbatim) else 1 for element in node.elements))
        case nodes.CommandParameter():
            return node.name
    return ""
