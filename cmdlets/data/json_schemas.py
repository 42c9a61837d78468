"""Test-Json -Schema."""

from __future__ import annotations

import json

from jsonschema import Draft202012Validator, SchemaError
from jsonschema.validators import validator_for
from referencing import Registry
from referencing.exceptions import Unresolvable

from interpreter.commands.call import Call
from interpreter.errors import net_error, unsupported


def fits_schema(call: Call, text: str, schema_text: str) -> bool:
    """Writes an error for each way in which the text does not."""
    try:
        schema = json.loads(schema_text)
        kind = validator_for(schema, Draft202012Validator)
        kind.check_schema(schema)
    except (ValueError, TypeError, SchemaError) as error:
        message = f"Cannot parse the JSON schema. {getattr(error, 'message', error)}"
        raise net_error("System.Exception", message, "InvalidJsonSchema", category="InvalidData") from None
    try:
        # With an empty registry, a $ref fetches nothing.
        faults = list(kind(schema, registry=Registry()).iter_errors(json.loads(text)))
    except Unresolvable as error:
        raise unsupported(f"the reference '{error.ref}' in a JSON schema", "Put its target under $defs.") from None
    except RecursionError:
        raise unsupported("a JSON schema that refers to itself without end") from None
    for fault in faults:
        place = "".join(f"/{step}" for step in fault.absolute_path)
        message = f"The JSON is not valid with the schema: {fault.message} at '{place}'"
        call.error(net_error("System.Exception", message, "InvalidJsonAgainstSchemaDetailed", category="InvalidData"))
    return not faults
