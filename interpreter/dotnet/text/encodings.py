"""Encoding and its kin, on Python's codecs."""

from __future__ import annotations

import codecs
from typing import Any, NamedTuple

from interpreter import ambient
from interpreter.conversion import to_str
from interpreter.dotnet.core import CHAR
from interpreter.dotnet.text.faults import bad_argument, out_of_range, required
from interpreter.dotnet.types import NetType, define_type
from interpreter.errors import net_error
from interpreter.utf16 import length, rejoin, units
from interpreter.values.arrays import Array, byte_array
from interpreter.values.base import Frozen
from interpreter.values.scalars import Char


class CodePage(NamedTuple):
    codec: str
    web_name: str
    title: str
    class_name: str = "SBCSCodePageEncoding"


_WINDOWS = "Central European,Cyrillic,Western European,Greek,Turkish,Hebrew,Arabic,Baltic,Vietnamese"
CODE_PAGES = {
    65001: CodePage("utf-8", "utf-8", "Unicode (UTF-8)", "UTF8Encoding"),
    1200: CodePage("utf-16-le", "utf-16", "Unicode", "UnicodeEncoding"),
    1201: CodePage("utf-16-be", "utf-16BE", "Unicode (Big-Endian)", "UnicodeEncoding"),
    12000: CodePage("utf-32-le", "utf-32", "Unicode (UTF-32)", "UTF32Encoding"),
    12001: CodePage("utf-32-be", "utf-32BE", "Unicode (UTF-32 Big-Endian)", "UTF32Encoding"),
    65000: CodePage("utf-7", "utf-7", "Unicode (UTF-7)", "UTF7Encoding"),
    20127: CodePage("ascii", "us-ascii", "US-ASCII", "ASCIIEncoding"),
    28591: CodePage("iso8859-1", "iso-8859-1", "Western European (ISO)", "Latin1Encoding"),
    28592: CodePage("iso8859-2", "iso-8859-2", "Central European (ISO)"),
    28595: CodePage("iso8859-5", "iso-8859-5", "Cyrillic (ISO)"),
    28597: CodePage("iso8859-7", "iso-8859-7", "Greek (ISO)"),
    28598: CodePage("iso8859-8", "iso-8859-8", "Hebrew (ISO-Visual)"),
    28599: CodePage("iso8859-9", "iso-8859-9", "Turkish (ISO)"),
    28605: CodePage("iso8859-15", "iso-8859-15", "Latin 9 (ISO)"),
    37: CodePage("cp037", "ibm037", "IBM EBCDIC (US-Canada)"),
    437: CodePage("cp437", "ibm437", "OEM United States"),
    850: CodePage("cp850", "ibm850", "Western European (DOS)"),
    852: CodePage("cp852", "ibm852", "Central European (DOS)"),
    866: CodePage("cp866", "cp866", "Cyrillic (DOS)"),
    874: CodePage("cp874", "windows-874", "Thai (Windows)"),
    10000: CodePage("mac-roman", "macintosh", "Western European (Mac)"),
    20866: CodePage("koi8-r", "koi8-r", "Cyrillic (KOI8-R)"),
    932: CodePage("cp932", "shift_jis", "Japanese (Shift-JIS)", "DBCSCodePageEncoding"),
    936: CodePage("gbk", "gb2312", "Chinese Simplified (GB2312)", "DBCSCodePageEncoding"),
    949: CodePage("cp949", "ks_c_5601-1987", "Korean", "DBCSCodePageEncoding"),
    950: CodePage("cp950", "big5", "Chinese Traditional (Big5)", "DBCSCodePageEncoding"),
    **{
        number: CodePage(f"cp{number}", f"windows-{number}", f"{title} (Windows)")
        for number, title in enumerate(_WINDOWS.split(","), 1250)
    },
}
_NUMBERS = {name.lower(): number for number, page in CODE_PAGES.items() for name in (page.codec, page.web_name)}
_NUMBERS |= {"unicode": 1200, "ucs-2": 1200, "unicodefffe": 1201, "cyrillic": 28595}
_WINDOWS_PAGES = range(1250, 1259)


def _replace(error: UnicodeError) -> tuple[str | bytes, int]:
    """What .NET puts in the place of what an encoding cannot hold, or cannot read."""
    if isinstance(error, UnicodeDecodeError):
        return "?" if error.encoding == "ascii" else "\ufffd", error.end
    assert isinstance(error, UnicodeEncodeError)
    count = length(error.object[error.start : error.end])
    return ("\ufffd".encode(error.encoding) if error.encoding.startswith("utf") else "?") * count, error.end


def _keep_unassigned(error: UnicodeError) -> tuple[str, int]:
    """Windows reads a byte that a code page leaves unassigned as the control character of that number."""
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("latin-1"), error.end


codecs.register_error("dotnet", _replace)
codecs.register_error("dotnet-windows", _keep_unassigned)

_LOOKALIKES = dict(zip("‘’‚“”„–—‐−ŁłĐđı", '\'\',"""----LlDdi', strict=True))


class _BestFit(dict[int, str]):
    """A table for `str.translate`: a code page writes a letter that it lacks without its accent."""

    def __init__(self, codec: str) -> None:
        self.codec = codec

    def __missing__(self, code: int) -> str:
        from unicodedata import normalize

        letter = chr(code)
        lookalike = _LOOKALIKES.get(letter) or normalize("NFD", letter)[0]
        self[code] = lookalike if lookalike.isascii() and not letter.encode(self.codec, "ignore") else letter
        return self[code]


class Encoding(Frozen):
    saved = ("net_type", "code_page", "bom", "strict")

    def __init__(self, code_page: int, bom: bool = False, strict: bool = False) -> None:
        self.net_type = _CLASSES[CODE_PAGES[code_page].class_name]
        self.code_page = code_page
        self.bom = bom
        self.strict = strict

    @classmethod
    def find(cls, name: str | int) -> Encoding | None:
        """By a code page's name or number, as GetEncoding does. A Unicode one has a byte order mark."""
        number = name if isinstance(name, int) else _NUMBERS.get(name.lower())
        if number is None:
            try:
                number = _NUMBERS.get(codecs.lookup(str(name)).name)
            except (LookupError, ValueError):
                return None
        return cls(number, bom=number in (65001, 1200, 1201, 12000, 12001)) if number in CODE_PAGES else None

    @property
    def codec(self) -> str:
        """Python's name for it. That codec neither writes nor skips a byte order mark."""
        return CODE_PAGES[self.code_page].codec

    @property
    def preamble(self) -> bytes:
        return "\ufeff".encode(self.codec) if self.bom else b""

    def encode(self, text: str) -> bytes:
        """Without the preamble."""
        try:
            return text.encode(self.codec)
        except UnicodeEncodeError:
            text = rejoin(text)
        if self.code_page != 20127 and not self.codec.startswith("utf"):
            text = text.translate(_BestFit(self.codec))
        try:
            return text.encode(self.codec, "strict" if self.strict else "dotnet")
        except UnicodeEncodeError as error:
            character = f"\\u{ord(text[error.start]):04X} at index {error.start}"
            message = f"Unable to translate Unicode character {character} to specified code page."
            raise net_error("System.Text.EncoderFallbackException", message) from None

    def decode(self, data: bytes) -> str:
        """A byte order mark is kept, as U+FEFF."""
        lenient = "dotnet-windows" if self.code_page in _WINDOWS_PAGES else "dotnet"
        try:
            return data.decode(self.codec, "strict" if self.strict else lenient)
        except UnicodeDecodeError as error:
            found = f"[{data[error.start]:02X}] at index {error.start}"
            message = f"Unable to translate bytes {found} from specified code page to Unicode."
            raise net_error("System.Text.DecoderFallbackException", message) from None


class CodePages(Frozen):
    saved = ()


define_type("System.Text.CodePagesEncodingProvider", CodePages).constant("Instance", CodePages())
ENCODING = define_type("System.Text.Encoding", Encoding)
_CLASSES = {
    name: define_type(f"System.Text.{name}", base=ENCODING)
    for name in {page.class_name for page in CODE_PAGES.values()}
}

UTF8 = Encoding(65001)
UTF8_WITH_BOM = Encoding(65001, bom=True)
UNICODE = Encoding(1200, bom=True)
BIG_ENDIAN_UNICODE = Encoding(1201, bom=True)
UTF32 = Encoding(12000, bom=True)
ASCII = Encoding(20127)
LATIN1 = Encoding(28591)
WINDOWS_1252 = Encoding(1252)

ENCODING.constant("UTF8", UTF8_WITH_BOM)
ENCODING.constant("Unicode", UNICODE)
ENCODING.constant("BigEndianUnicode", BIG_ENDIAN_UNICODE)
ENCODING.constant("UTF32", UTF32)
ENCODING.constant("UTF7", Encoding(65000))
ENCODING.constant("ASCII", ASCII)
ENCODING.constant("Latin1", LATIN1)
ENCODING.prop("Default", static=True)(lambda: WINDOWS_1252 if ambient.dialect().utf8_has_bom else UTF8)

ENCODING.prop("Preamble")(lambda it: None)  # A span, which PowerShell cannot read.
ENCODING.prop("BodyName")(lambda it: "iso-8859-1" if it.code_page == 1252 else CODE_PAGES[it.code_page].web_name)
ENCODING.prop("EncodingName")(lambda it: CODE_PAGES[it.code_page].title)
ENCODING.prop("HeaderName", "WebName")(lambda it: CODE_PAGES[it.code_page].web_name)
ENCODING.prop("IsSingleByte")(lambda it: it.net_type.short_name.startswith(("SBCS", "ASCII", "Latin1")))
ENCODING.prop("IsReadOnly")(lambda it: True)
ENCODING.prop("CodePage")(lambda it: it.code_page)
ENCODING.method("GetPreamble")(lambda it: byte_array(it.preamble))
_CLASSES["UnicodeEncoding"].constant("CharSize", 2)
ENCODING.lacks(
    "WindowsCodePage IsBrowserDisplay IsBrowserSave IsMailNewsDisplay IsMailNewsSave EncoderFallback DecoderFallback"
)


@_CLASSES["UTF8Encoding"].constructor
def new_utf8(_: NetType, bom: bool = False, strict: bool = False) -> Encoding:
    return Encoding(65001, bom, strict)


@_CLASSES["UnicodeEncoding"].constructor
def new_utf16(_: NetType, big_endian: bool = False, bom: bool = True, strict: bool = False) -> Encoding:
    return Encoding(1200 + big_endian, bom, strict)


@_CLASSES["UTF32Encoding"].constructor
def new_utf32(_: NetType, big_endian: bool = False, bom: bool = True, strict: bool = False) -> Encoding:
    return Encoding(12000 + big_endian, bom, strict)


_CLASSES["ASCIIEncoding"].constructor(lambda _: ASCII)


@ENCODING.method("GetEncoding", static=True)
def by_name(name: str) -> Encoding:
    found = Encoding.find(name)
    if found is None:
        raise bad_argument(f"'{name}' is not a supported encoding name.", "name")
    return found


@ENCODING.method("GetEncoding", static=True)
def by_number(code_page: int) -> Encoding:
    found = Encoding.find(code_page or (1252 if ambient.dialect().utf8_has_bom else 65001))
    if found is None:
        raise net_error("System.NotSupportedException", f"No data is available for encoding {code_page}.")
    return found


@ENCODING.method("RegisterProvider", static=True)
def register_provider(provider: CodePages) -> None:
    """The code pages are always there."""


@ENCODING.method("Convert", static=True)
def recode(source: Encoding, target: Encoding, data: bytes) -> Array:
    return byte_array(required(target, "dstEncoding").encode(required(source, "srcEncoding").decode(data)))


def _part(whole: Any, index: int, count: int) -> Any:
    if not 0 <= index <= index + count <= len(whole):
        raise out_of_range("Index and count must refer to a location within the buffer.", "bytes")
    return whole[index : index + count]


def _text(value: Any) -> str:
    is_characters = isinstance(required(value, "s"), Array) and value.net_type.element is CHAR
    return "".join(value) if is_characters else to_str(value)


@ENCODING.method("GetBytes")
def get_bytes(encoding: Encoding, text: Any) -> Array:
    return byte_array(encoding.encode(_text(text)))


@ENCODING.method("GetBytes")
def get_bytes_of_part(encoding: Encoding, text: Any, index: int, count: int) -> Array:
    return get_bytes(encoding, _part(units(_text(text)), index, count))


@ENCODING.method("GetByteCount")
def byte_count(encoding: Encoding, text: Any) -> int:
    return len(encoding.encode(_text(text)))


@ENCODING.method("GetString")
def get_string(encoding: Encoding, data: bytes) -> str:
    return encoding.decode(data)


@ENCODING.method("GetString")
def get_string_of_part(encoding: Encoding, data: bytes, index: int, count: int) -> str:
    return encoding.decode(_part(data, index, count))


@ENCODING.method("GetChars")
def get_chars(encoding: Encoding, data: bytes) -> Array:
    return Array.of(CHAR, map(Char, units(encoding.decode(data))))


@ENCODING.method("GetChars")
def get_chars_of_part(encoding: Encoding, data: bytes, index: int, count: int) -> Array:
    return get_chars(encoding, _part(data, index, count))


@ENCODING.method("GetCharCount")
def char_count(encoding: Encoding, data: bytes) -> int:
    return length(encoding.decode(data))
