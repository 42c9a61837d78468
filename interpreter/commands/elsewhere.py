"""PowerShell's own commands that cannot be built in, and what each needs instead."""

from __future__ import annotations

import re

_WINDOWS = re.compile(
    r"""\w+-(acl|authenticodesignature|cim\w+|computer(info)?|counter|eventlog|hotfix|local(group(member)?|user)
    |psremoting|pssessionconfiguration|pssnapin|recyclebin|scheduled(job|task)\w*|service|winevent|wmi\w+|wsman\w*)
    |(new|remove|clear|copy|move|rename)-itemproperty
    |out-(gridview|printer)|new-webserviceproxy|resolve-dnsname|test-netconnection
    |[girs]wmi|gcim|gsv|s[ap]sv|asnp|ogv""",
    re.IGNORECASE | re.VERBOSE,
)


def why_elsewhere(name: str) -> str:
    """A sentence to follow "not recognized", or nothing."""
    if _WINDOWS.fullmatch(name):
        return " It needs Windows, and is not built into smaflow."
    if name.lower().endswith(("-pssession", "-pssessionoption")):
        return " It needs PowerShell remoting, and is not built into smaflow."
    return ""
