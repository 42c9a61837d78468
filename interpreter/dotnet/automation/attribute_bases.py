"""The attributes from which a script's class derives, to check or to change the arguments of a parameter."""

from __future__ import annotations

from interpreter.dotnet.session.attributes import ATTRIBUTE
from interpreter.dotnet.types import define_type
from interpreter.errors import AUTOMATION

VALIDATE_ARGUMENTS = define_type(f"{AUTOMATION}.ValidateArgumentsAttribute", base=ATTRIBUTE)
VALIDATE_ELEMENTS = define_type(f"{AUTOMATION}.ValidateEnumeratedArgumentsAttribute", base=VALIDATE_ARGUMENTS)
TRANSFORMATION = define_type(f"{AUTOMATION}.ArgumentTransformationAttribute", base=ATTRIBUTE)
TRANSFORMATION.lacks("TransformNullOptionalParameters")
