"""Word processors change dashes and quotes, and PowerShell takes the changed ones too."""

SINGLE_QUOTES = "'‘’‚‛"
DOUBLE_QUOTES = '"“”„'

_PLAIN_DASHES = str.maketrans("–—―", "---")


def plain(text: str) -> str:
    """A keyword, operator or number in lower case, with plain dashes."""
    return text.lower() if text.isascii() else text.translate(_PLAIN_DASHES).lower()
