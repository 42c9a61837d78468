"""Where a command or module that is not here comes from, as far as its name tells."""

from __future__ import annotations

import re
from typing import NamedTuple

from interpreter.commands.elsewhere import SUPPLY_WINDOWS, needs_windows
from smaflow.porting.model import Status


class Origin(NamedTuple):
    module: str
    """Empty for one of PowerShell's own commands, and for a program."""
    status: Status
    remedy: str


class _Family(NamedTuple):
    origin: Origin
    modules: re.Pattern[str]
    nouns: re.Pattern[str]


ON_WINDOWS = f"It needs Windows. {SUPPLY_WINDOWS}"
IN_POWERSHELL = "Install PowerShell 7, in which smaflow runs what it lacks."
_RETIRED = "This retired module was made for Windows PowerShell 5.1. Install it there, or move to {}."


def _portable(module: str, nouns: str, names: str = "", remedy: str = "") -> _Family:
    remedy = remedy or f"Install PowerShell 7 and the module {module}."
    return _family(Origin(module, Status.NEEDS_POWERSHELL, remedy), names, nouns)


def _windows(module: str, nouns: str, names: str = "") -> _Family:
    return _family(Origin(module, Status.NEEDS_WINDOWS, ON_WINDOWS), names, nouns)


def _family(origin: Origin, names: str, nouns: str) -> _Family:
    return _Family(origin, re.compile(names or rf"{origin.module}(\..+)?", re.I), re.compile(nouns, re.I))


# The first that fits is taken. Where a prefix is also the start of ordinary words, a capital must follow it.
_FAMILIES = (
    _portable("AzureRM", r"AzureRm\w*|AzureKeyVault\w*", remedy=_RETIRED.format("Az")),
    _portable("AzureAD", r"AzureAD\w*|Msol\w+", r"AzureAD\w*|MSOnline", _RETIRED.format("Microsoft.Graph")),
    _portable("Azure", r"Azure\w*", remedy=_RETIRED.format("Az")),
    _portable("AzTable", r"AzTable\w*"),
    _portable("Az", r"Az(?-i:[A-Z])\w*|Az(vm|context|account|resource)\w*|UsageAggregates"),
    _portable("Microsoft.Graph", r"Mg(?-i:[A-Z])\w*"),
    _portable("ExchangeOnlineManagement", r"ExchangeOnline|EXO(?-i:[A-Z])\w*"),
    _portable("PnP.PowerShell", r"(?-i:PnP[A-Z])\w*"),
    _portable(
        "AWS.Tools", r"(Default)?AWS\w+|(?-i:(EC2|S3|IAM|RDS|SQS|SNS|SSM)[A-Z])\w*", r"AWS(\.Tools|PowerShell).*"
    ),
    _portable("VMware.PowerCLI", r"(?-i:VI[A-Z])\w*|VIServer|PowerCLI\w*", r"VMware\..+"),
    _portable("SqlServer", r"Sqlcmd|Sql(Database|Instance|Login|Agent\w*|TableData)", r"SqlServer|SQLPS"),
    _portable("PowerShellGet", r"(Installed)?Module|PSRepository|(Installed)?PSResource\w*|Package(Provider|Source)"),
    _windows(
        "ActiveDirectory",
        r"AD(User|Group|Computer|Domain|Forest|Object|Organizational|Account|Principal|Replication|Service|Root)\w*",
    ),
    _windows("CimCmdlets", r"Cim(Class|Instance|Method|Session)"),
    _windows("ADDSDeployment", r"ADDS\w+"),
    _windows("GroupPolicy", r"GPO(Report)?|(?-i:GP[A-Z])\w*"),
    _windows("OperationsManager", r"SCOM(?-i:[A-Z])\w*"),
    _windows("VirtualMachineManager", r"(?-i:SC[A-Z])\w*|SC(VM|Virtual)\w*|VMMServer"),
    _windows("ConfigurationManager", r"(?-i:CM[A-Z])\w*"),
    _windows("Hyper-V", r"VM|VHD|(?-i:VM[A-Z])\w*"),
    _windows("FailoverClusters", r"Cluster(Node|Group|Resource|SharedVolume)\w*"),
    _windows("ServerManager", r"WindowsFeature"),
    _windows("DhcpServer", r"DhcpServer\w*"),
    _windows("DnsServer", r"DnsServer\w*"),
    _windows("DnsClient", r"DnsClient\w*"),
    _windows("NetTCPIP", r"Net(IP\w+|Route|TCP\w+)"),
    _windows("NetAdapter", r"NetAdapter\w*"),
    _windows("NetSecurity", r"NetFirewall\w+"),
    _windows("SmbShare", r"Smb(Share|Mapping|Session)\w*"),
    _windows("Storage", r"Disk(Image)?|Partition(AccessPath)?|Volume|PhysicalDisk|StoragePool"),
    _windows("PKI", r"(Pfx|SelfSigned)?Certificate"),
    _windows("WebAdministration", r"Web(site|AppPool\w*|Binding|Configuration\w*)"),
)
_OF_POWERSHELL = re.compile(
    r"""\w+-(executionpolicy|clipboard|cmsmessage|event|eventsubscriber|(engine|object)event|formatdata|history|markdown
    |psbreakpoint|psdebug|pssession|runspace|tracesource)|get-(error|typedata)|(ex|im)port-alias
    |invoke-item|set-date|trace-command|register-argumentcompleter|pause|gtz|ii""",
    re.IGNORECASE | re.VERBOSE,
)
_WINDOWS_PROGRAM = re.compile(
    r""".+\.(exe|com|cmd|bat|vbs|msi)|cmd|powershell|robocopy|xcopy|netsh|net|netdom|reg|wmic|msiexec|schtasks|icacls
    |iisreset|ipconfig|gpupdate|dism|diskpart|certutil|w32tm|wdsutil|winrm|taskkill|tasklist|cscript|bcdedit""",
    re.IGNORECASE | re.VERBOSE,
)


def origin_of_command(name: str) -> Origin | None:
    if needs_windows(name) or _WINDOWS_PROGRAM.fullmatch(name):
        return Origin("", Status.NEEDS_WINDOWS, ON_WINDOWS)
    if _OF_POWERSHELL.fullmatch(name):
        return Origin("", Status.NEEDS_POWERSHELL, IN_POWERSHELL)
    verb, _, noun = name.partition("-")
    return next((each.origin for each in _FAMILIES if each.nouns.fullmatch(noun)), None) if verb.isalpha() else None


def origin_of_module(name: str) -> Origin | None:
    return next((family.origin for family in _FAMILIES if family.modules.fullmatch(name)), None)
