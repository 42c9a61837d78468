"""Types by the module that declares them."""

_AUTOMATION = "System.Management.Automation"
_REGEX = "System.Text.RegularExpressions"

TYPES: dict[str, tuple[str, ...]] = {
    "base64_url": ("System.Buffers.Text.Base64Url",),
    "builders": ("System.Text.StringBuilder",),
    "characters": ("System.Char", "System.Globalization.CharUnicodeInfo", "System.Globalization.UnicodeCategory"),
    "cultures": (
        "System.Globalization.CultureInfo",
        "System.Globalization.NumberFormatInfo",
        "System.Globalization.TextInfo",
    ),
    "elements": ("System.Globalization.StringInfo", "System.Text.Rune"),
    "encodings": (
        "System.Text.Encoding",
        "System.Text.ASCIIEncoding",
        "System.Text.CodePagesEncodingProvider",
        "System.Text.DBCSCodePageEncoding",
        "System.Text.Latin1Encoding",
        "System.Text.SBCSCodePageEncoding",
        "System.Text.UnicodeEncoding",
        "System.Text.UTF32Encoding",
        "System.Text.UTF7Encoding",
        "System.Text.UTF8Encoding",
    ),
    "expressions": (f"{_REGEX}.Regex", f"{_REGEX}.RegexOptions", f"{_REGEX}.MatchEvaluator"),
    "found_lines": ("Microsoft.PowerShell.Commands.MatchInfo", "Microsoft.PowerShell.Commands.MatchInfoContext"),
    "guids": ("System.Guid",),
    "matches": (
        f"{_REGEX}.Capture",
        f"{_REGEX}.CaptureCollection",
        f"{_REGEX}.Group",
        f"{_REGEX}.GroupCollection",
        f"{_REGEX}.Match",
        f"{_REGEX}.MatchCollection",
    ),
    "searching": ("System.StringComparison",),
    "splitting": ("System.StringSplitOptions",),
    "strings": ("System.String", "System.Text.NormalizationForm"),
    "versions": ("System.Version", f"{_AUTOMATION}.SemanticVersion"),
    "wildcards": (f"{_AUTOMATION}.WildcardPattern", f"{_AUTOMATION}.WildcardOptions"),
}
