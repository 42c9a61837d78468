"""Types by the module that declares them."""

_DOM = """
    XmlNode XmlLinkedNode XmlCharacterData XmlDocument XmlDocumentFragment XmlAttribute XmlElement XmlDeclaration
    XmlDocumentType XmlProcessingInstruction XmlText XmlCDataSection XmlComment XmlWhitespace XmlSignificantWhitespace
    XmlNodeType XmlNodeList XPathNodeList XmlElementList XmlChildNodes XmlAttributeCollection XmlNameTable NameTable
    XmlNamespaceManager
"""
_READERS = "XmlReader XmlNodeReader XmlTextReader XmlReaderSettings DtdProcessing XPath.XPathNavigator"
_WRITERS = "XmlWriter XmlWellFormedWriter XmlTextWriter XmlWriterSettings Formatting ConformanceLevel NewLineHandling"

TYPES: dict[str, tuple[str, ...]] = {
    "clixml": ("System.Management.Automation.PSSerializer", "System.Management.Automation.DeserializedText"),
    "conversions": ("System.Xml.XmlConvert", "System.Xml.XmlDateTimeSerializationMode"),
    "documents": tuple(f"System.Xml.{name}" for name in _DOM.split()),
    "matches": ("Microsoft.PowerShell.Commands.SelectXmlInfo",),
    "ordered": ("System.Management.Automation.OrderedHashtable",),
    "reader_content": tuple(f"System.Xml.{name}" for name in _READERS.split()),
    "writers": tuple(f"System.Xml.{name}" for name in _WRITERS.split()),
}
