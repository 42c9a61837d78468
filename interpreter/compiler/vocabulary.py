"""The names that compiled code may use, and where they live. A program imports only those that it does use."""

from __future__ import annotations

from types import CodeType

_TEXT = [
    f"op_{case}{name}" for case in ("", "c") for name in ("like", "notlike", "match", "notmatch", "replace", "split")
]
_COMPARISONS = ("eq", "ne", "lt", "le", "gt", "ge", "contains", "notcontains", "in", "notin")

_NAMES = {
    "classes": "ClassProperty ClassMethod ScriptClass ScriptEnum call_as define_classes",
    "commands.attributes": "Attribute Declared rule_of signature_of",
    "commands.lookup": "define",
    "commands.pipeline": "EXPRESSION Site pipeline_value run_pipeline",
    "conversion": "interpolate to_bool to_custom_object to_int to_str",
    "cursors": "new_cursor remaining walk",
    "dotnet.core": "HASHTABLE OBJECT_ARRAY",
    "dotnet.numbers.formats": "format_number",
    "flow": "Break Continue Exit Flow Jump Return",
    "generic_methods": "call_generic",
    "growing": "GROWABLE grow",
    "handling": "best_match caught caught_in_workflow caught_item restore_item rethrow run_trap script_error "
    "statement_failed swap_item throw",
    "indexing": "get_by_key get_index get_listed get_range index_emptiness set_by_key set_index set_to_nothing",
    "limits": "to_be_held",
    "method_sites": "MethodSite StaticSite",
    "members": "call_method call_static get_static read set_member set_static",
    "operators.arithmetic": "add divide increment modulo multiply negate plus range_items subtract "
    "op_band op_bnot op_bor op_bxor op_shl op_shr",
    "operators.comparison": " ".join(f"op_{case}{name}" for case in ("", "c") for name in _COMPARISONS)
    + " op_as op_is op_isnot",
    "operators.direct": "DIRECT",
    "operators.text": " ".join(_TEXT) + " format_with op_f op_join unary_join unary_split",
    "program": "BlockCode Definition",
    "property_sites": "StaticProperty readers",
    "requirements": "import_for_using require",
    "scope": "not_writable",
    "scriptblock": "ScriptBlock",
    "sprinting": "ENDLESS SURPRISES Sprinter can_sprint give_up",
    "support": "Decimal TypeRef background_block collect ends_loop exit_code file_lines foreach_items "
    "get_keyed interpolate_output make_private reference refuse refuse_parentheses "
    "restore_variable set_keyed set_preference shadow_variable spelled split_among succeed switch_matches "
    "ARRAYS_OF REAL SINGLE string_array table_of unrolled",
    "utf16": "WHITESPACE rejoin",
    "values.arrays": "Array collapse value_of",
    "values.base": "MISSING NOTHING each write",
    "values.emptiness": "emptiness without_nothings",
    "values.enums": "EnumValue",
    "values.objects": "PSObject Reference",
    "values.scalars": "BigInteger Byte CHARS Char Int16 Int64 SByte UInt16 UInt32 UInt64",
    "values.tables": "Hashtable OrderedDictionary",
    "variables": "read_drive write_drive",
    "workflow.activities": "Activity",
    "workflow.at_once": "start",
    "workflow.branches": "run_detached run_items run_parallel run_sequence",
    "workflow.options": "require_no_workflow_target",
    "workflow.frames": "Request pause persists reenter",
}
_MODULES = {name: f"interpreter.{module}" for module, names in _NAMES.items() for name in names.split()}


def imports_of(code: CodeType) -> dict[str, str]:
    """The module of each name that the code uses."""
    imports = {name: _MODULES[name] for name in code.co_names if name in _MODULES}
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            imports |= imports_of(constant)
    return imports
