'{"a":1,"A":[2]}' | ConvertFrom-Json -AsHashtable
[xml]'<?xml version="1.0"?><!DOCTYPE t [<!ENTITY e "v">]><?pi d?><!--c--><a xmlns:p="u" p:k="1">&e;<![CDATA[<]]><b/></a>'
([xml]'<a><b k="1"/></a>').a.b
([xml]'<a k="1"/>').a.Attributes
([xml]'<a k="1"/>').a.Attributes[0]
([xml]'<a><b/>t</a>').a.ChildNodes
([xml]'<a><b/></a>').SelectNodes('//b')
([xml]'<a><b/></a>').GetElementsByTagName('b')
([xml]'<!DOCTYPE t SYSTEM "t.dtd"><a/>').DocumentType
[xml]::new().CreateTextNode('t')
[xml]::new().CreateCDataSection('t')
[xml]::new().CreateComment('t')
[xml]::new().CreateWhitespace(' ')
[xml]::new().CreateSignificantWhitespace(' ')
[xml]::new().CreateProcessingInstruction('pi', 'd')
[xml]::new().CreateXmlDeclaration('1.0', 'utf-8', $null)
[xml]::new().CreateDocumentFragment()
[Xml.NameTable]::new()
[Xml.XmlNamespaceManager]::new([Xml.NameTable]::new())
[Xml.XmlWriterSettings]@{ Indent = $true }
[Xml.XmlWriter]::Create([Text.StringBuilder]::new())
[Xml.XmlTextWriter]::new([IO.StringWriter]::new())
Select-Xml -Content '<a/>' -XPath /a
[DayOfWeek]::Monday | ConvertTo-CliXml | ConvertFrom-CliXml
[Xml.XmlReader]::Create([IO.StringReader]::new('<a/>'))
[Xml.XmlNodeReader]::new([xml]'<a/>')
[Xml.XmlReaderSettings]::new()
([xml]'<a/>').CreateNavigator()
[DateTimeOffset]'2024-03-05' | ConvertTo-CliXml | ConvertFrom-CliXml
& { $reader = [Xml.XmlReader]::Create([IO.StringReader]::new('<a/>')); $null = $reader.Read(); $reader.ReadSubtree() }
