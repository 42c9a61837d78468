"""Types by the module that declares them."""

_PLAIN = "System.Collections"
_GENERIC = "System.Collections.Generic"
_CONCURRENT = "System.Collections.Concurrent"

TYPES: dict[str, tuple[str, ...]] = {
    "array_statics": ("System.Array", "System.Buffer"),
    "comparers": ("System.StringComparer", f"{_GENERIC}.Comparer`1", f"{_PLAIN}.IComparer", f"{_GENERIC}.IComparer`1"),
    "data_sets": ("System.Data.DataSet", "System.Data.DataTableCollection"),
    "data_tables": (
        "System.Data.DataTable",
        "System.Data.DataColumnCollection",
        "System.Data.DataRowCollection",
        "System.Data.DataView",
        "System.Data.DataRowView",
    ),
    "data_rows": (
        "System.Data.DataColumn",
        "System.Data.DataRow",
        "System.Data.DataRowState",
        "System.Data.DataException",
        "System.Data.ConstraintException",
        "System.Data.DuplicateNameException",
        "System.Data.EvaluateException",
        "System.Data.NoNullAllowedException",
        "System.Data.ReadOnlyException",
        "System.Data.SyntaxErrorException",
    ),
    "db_null": ("System.DBNull",),
    "dictionaries": (
        f"{_PLAIN}.Hashtable",
        f"{_PLAIN}.SortedList",
        f"{_PLAIN}.Specialized.OrderedDictionary",
        f"{_GENERIC}.IDictionary`2",
        f"{_GENERIC}.Dictionary`2",
        f"{_GENERIC}.SortedDictionary`2",
        f"{_GENERIC}.SortedList`2",
        f"{_CONCURRENT}.ConcurrentDictionary`2",
    ),
    "dictionary_parts": (
        f"{_PLAIN}.Hashtable+KeyCollection",
        f"{_PLAIN}.Hashtable+ValueCollection",
        f"{_PLAIN}.Hashtable+HashtableEnumerator",
        f"{_GENERIC}.Dictionary`2+KeyCollection",
        f"{_GENERIC}.Dictionary`2+ValueCollection",
        f"{_PLAIN}.Specialized.OrderedDictionary+OrderedDictionaryKeyValueCollection",
    ),
    "enumerators": (f"{_PLAIN}.ArrayList+ArrayListEnumeratorSimple",),
    "linked_lists": (f"{_GENERIC}.LinkedList`1", f"{_GENERIC}.LinkedListNode`1"),
    "linq": ("System.Linq.Enumerable", "System.Linq.Grouping`2", "System.Linq.OrderedIterator`1"),
    "lists": (
        f"{_PLAIN}.ArrayList",
        f"{_PLAIN}.ObjectModel.Collection`1",
        f"{_PLAIN}.ObjectModel.ReadOnlyCollection`1",
        f"{_PLAIN}.Specialized.StringCollection",
        f"{_GENERIC}.List`1",
    ),
    "pairs": (
        f"{_PLAIN}.DictionaryEntry",
        f"{_GENERIC}.KeyValuePair`2",
        "System.Tuple",
        *(f"System.Tuple`{count}" for count in range(1, 8)),
    ),
    "queues": (
        f"{_PLAIN}.Queue",
        f"{_PLAIN}.Stack",
        f"{_GENERIC}.Queue`1",
        f"{_GENERIC}.Stack`1",
        f"{_CONCURRENT}.ConcurrentBag`1",
        f"{_CONCURRENT}.ConcurrentQueue`1",
        f"{_CONCURRENT}.ConcurrentStack`1",
    ),
    "results": tuple(
        f"Microsoft.PowerShell.Commands.{name}"
        for name in (
            "GenericMeasureInfo",
            "GenericObjectMeasureInfo",
            "GroupInfo",
            "GroupInfoNoElement",
            "MemberDefinition",
            "TextMeasureInfo",
        )
    ),
    "sets": (f"{_GENERIC}.HashSet`1", f"{_GENERIC}.SortedSet`1"),
}
