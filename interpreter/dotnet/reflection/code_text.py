"""CodeGeneration, which scripts use to put text safely into code that they build."""

from __future__ import annotations

import re

from interpreter.dotnet.types import define_type
from interpreter.errors import AUTOMATION

CODE_GENERATION = define_type(f"{AUTOMATION}.Language.CodeGeneration")


@CODE_GENERATION.method("EscapeSingleQuotedStringContent", static=True)
def escape_quotes(value: str) -> str:
    return re.sub("['‘’‚‛]", r"\g<0>\g<0>", value)


@CODE_GENERATION.method("EscapeFormatStringContent", static=True)
def escape_format(value: str) -> str:
    return re.sub("[{}]", r"\g<0>\g<0>", value)


@CODE_GENERATION.method("EscapeBlockCommentContent", static=True)
def escape_comment(value: str) -> str:
    return value.replace("<#", "<`#").replace("#>", "#`>")


@CODE_GENERATION.method("EscapeVariableName", static=True)
def escape_variable_name(value: str) -> str:
    return re.sub("[`{}]", r"`\g<0>", value)
