"""Types by the module that declares them."""

_PS = "System.Management.Automation"


def _types(names: str) -> tuple[str, ...]:
    return tuple(f"{_PS}.{name}" for name in names.split())


def _exceptions(**by_namespace: str) -> tuple[str, ...]:
    spaces = {key: _PS if key == "PS" else key.replace("_", ".") for key in by_namespace}
    return tuple(f"{spaces[key]}.{name}Exception" for key, names in by_namespace.items() for name in names.split())


EXCEPTIONS = {
    "System.Exception": _exceptions(
        System="System Application Aggregate InvalidTimeZone TimeZoneNotFound",
        System_Net_Mail="Smtp",
    ),
    "System.SystemException": _exceptions(
        System="Argument Arithmetic Format IndexOutOfRange InvalidCast InvalidOperation InvalidProgram "
        "MissingMember NotImplemented NotSupported NullReference OperationCanceled OutOfMemory Rank Timeout "
        "UnauthorizedAccess",
        System_Collections_Generic="KeyNotFound",
        System_ComponentModel="Win32",
        System_IO="IO InvalidData",
        System_Security="Security",
        System_Security_Authentication="Authentication",
        System_Security_Cryptography="Cryptographic",
        System_Xml="Xml",
        System_Xml_XPath="XPath",
        Microsoft_PowerShell_Commands="HelpNotFound ProcessCommand WriteError",
        PS="Runtime ScriptCallDepth",
    ),
    "System.ArgumentException": _exceptions(
        System="ArgumentNull ArgumentOutOfRange",
        System_Globalization="CultureNotFound",
        System_Text="DecoderFallback EncoderFallback",
        System_Text_RegularExpressions="RegexParse",
        PS="PSArgument",
    ),
    "System.ArgumentNullException": _exceptions(PS="PSArgumentNull"),
    "System.ArgumentOutOfRangeException": _exceptions(PS="PSArgumentOutOfRange"),
    "System.ArithmeticException": _exceptions(System="DivideByZero Overflow"),
    "System.ComponentModel.Win32Exception": _exceptions(System_Net_Sockets="Socket"),
    "System.FormatException": _exceptions(System="UriFormat"),
    "System.InvalidCastException": _exceptions(PS="PSInvalidCast"),
    "System.InvalidOperationException": _exceptions(
        System="ObjectDisposed", System_Net_NetworkInformation="Ping", PS="PSInvalidOperation"
    ),
    "System.IO.IOException": _exceptions(
        System_IO="DirectoryNotFound DriveNotFound EndOfStream FileLoad FileNotFound PathTooLong"
    ),
    "System.NotSupportedException": _exceptions(System="PlatformNotSupported", PS="PSNotSupported"),
    "System.OperationCanceledException": _exceptions(System_Threading_Tasks="TaskCanceled"),
    "System.TimeoutException": _exceptions(System_Text_RegularExpressions="RegexMatchTimeout"),
    f"{_PS}.RuntimeException": _exceptions(
        System_Management_Automation_Remoting="PSRemotingTransport",
        PS="ActionPreferenceStop ApplicationFailed CmdletInvocation CommandNotFound ExtendedTypeSystem Metadata "
        "NativeCommandExit ParameterBinding Parse PipelineStopped PropertyNotFound Remote ScriptRequires "
        "SessionState WildcardPattern",
    ),
    f"{_PS}.ExtendedTypeSystemException": _exceptions(PS="GetValue Method SetValue"),
    f"{_PS}.GetValueException": _exceptions(PS="GetValueInvocation"),
    f"{_PS}.MethodException": _exceptions(PS="MethodInvocation"),
    f"{_PS}.SetValueException": _exceptions(PS="SetValueInvocation"),
    f"{_PS}.MetadataException": _exceptions(PS="ArgumentTransformationMetadata ValidationMetadata"),
    f"{_PS}.ParameterBindingException": _exceptions(
        PS="ParameterBindingArgumentTransformation ParameterBindingValidation"
    ),
    f"{_PS}.SessionStateException": _exceptions(PS="DriveNotFound ItemNotFound SessionStateUnauthorizedAccess"),
}
"""By base, each after its own."""

FIELDS = {
    "System.ArgumentException": "ParamName",
    "System.ArgumentOutOfRangeException": "ActualValue",
    "System.AggregateException": "InnerExceptions",
    "System.ObjectDisposedException": "ObjectName",
    "System.IO.FileNotFoundException": "FileName FusionLog",
    "System.IO.FileLoadException": "FileName FusionLog",
    "System.Xml.XmlException": "LineNumber LinePosition",
    f"{_PS}.CommandNotFoundException": "CommandName",
    f"{_PS}.ParameterBindingException": "ParameterName",
    f"{_PS}.SessionStateException": "ItemName",
}

LACKING = {
    "Microsoft.PowerShell.Commands.HelpNotFoundException": "HelpTopic",
    "Microsoft.PowerShell.Commands.ProcessCommandException": "ProcessName",
    "System.ComponentModel.Win32Exception": "ErrorCode NativeErrorCode",
    "System.Globalization.CultureNotFoundException": "InvalidCultureId InvalidCultureName",
    f"{_PS}.Remoting.PSRemotingTransportException": "ErrorCode TransportMessage",
    "System.Net.Mail.SmtpException": "StatusCode",
    "System.Net.Sockets.SocketException": "SocketErrorCode",
    "System.OperationCanceledException": "CancellationToken",
    "System.Security.SecurityException": "Demanded DenySetInstance FailedAssemblyInfo GrantedSet Method "
    "PermissionState PermissionType PermitOnlySetInstance RefusedSet Url",
    "System.Text.DecoderFallbackException": "BytesUnknown Index",
    "System.Text.EncoderFallbackException": "CharUnknown CharUnknownHigh CharUnknownLow Index",
    "System.Text.RegularExpressions.RegexMatchTimeoutException": "Input MatchTimeout Pattern",
    "System.Text.RegularExpressions.RegexParseException": "Error Offset",
    "System.Threading.Tasks.TaskCanceledException": "Task",
    "System.Xml.XmlException": "SourceUri",
    f"{_PS}.NativeCommandExitException": "ExitCode Path ProcessId",
    f"{_PS}.ParameterBindingException": "CommandInvocation ErrorId Line Offset ParameterType TypeSpecified",
    f"{_PS}.ParseException": "Errors",
    f"{_PS}.RemoteException": "SerializedRemoteException SerializedRemoteInvocationInfo",
    f"{_PS}.ScriptCallDepthException": "CallDepth",
    f"{_PS}.ScriptRequiresException": "CommandName MissingPSSnapIns RequiresPSVersion RequiresShellId "
    "RequiresShellPath",
    f"{_PS}.SessionStateException": "SessionStateCategory",
}
"""Properties that an exception has only if the code that throws it gives them."""

WITH_RECORD = (
    *_exceptions(PS="Runtime ScriptCallDepth PSArgument PSArgumentNull PSArgumentOutOfRange PSInvalidCast"),
    *_exceptions(PS="PSInvalidOperation PSNotSupported", Microsoft_PowerShell_Commands="HelpNotFound"),
)

TYPES: dict[str, tuple[str, ...]] = {
    "exceptions": ("System.Exception", *(name for names in EXCEPTIONS.values() for name in names)),
    "attribute_bases": _types(
        "ValidateArgumentsAttribute ValidateEnumeratedArgumentsAttribute ArgumentTransformationAttribute"
    ),
    "blocks": _types("ScriptBlock PSVariable ScopedItemOptions"),
    "cmdlet": _types("Cmdlet PSCmdlet PSScriptCmdlet ShouldProcessReason"),
    "progress": _types("ProgressRecord ProgressRecordType"),
    "steppable": _types("SteppablePipeline"),
    "null_string": _types("Language.NullString"),
    "hosts": _types(
        "Internal.Host.InternalHost Internal.Host.InternalHostUserInterface EngineIntrinsics "
        "CommandInvocationIntrinsics SessionState PSVariableIntrinsics PathIntrinsics"
    ),
    "interfaces": (
        "System.ICloneable",
        "System.IComparable`1",
        "System.IEquatable`1",
        f"{_PS}.IValidateSetValuesGenerator",
    ),
    "invocation": _types("InvocationInfo CommandOrigin"),
    "records": _types(
        "ErrorRecord ErrorCategory ErrorCategoryInfo ErrorDetails InformationalRecord WarningRecord VerboseRecord "
        "DebugRecord InformationRecord HostInformationMessage PSDataCollection`1"
    ),
}
