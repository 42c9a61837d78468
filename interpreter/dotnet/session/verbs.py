"""What Get-Verb writes."""

from interpreter.dotnet.session.records import record_type

VERB = record_type("VerbInfo", "Verb Group", lacks="AliasPrefix Description")
