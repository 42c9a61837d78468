[Text.StringBuilder]::new('a').Append("`u{1F600}")
[cultureinfo]::InvariantCulture
(Get-Culture).TextInfo
(Get-Culture).NumberFormat
[Text.Encoding]::UTF8
[Text.Encoding]::ASCII
[Text.Encoding]::Latin1
[Text.Encoding]::BigEndianUnicode
[Text.Encoding]::UTF32
[Text.Encoding]::UTF7
[Text.Encoding]::GetEncoding(1252)
[Text.Encoding]::GetEncoding('shift_jis')
[regex]::new('(?<a>b)+', 'IgnoreCase', [timespan]::FromSeconds(2))
[Text.RegularExpressions.MatchEvaluator]{ 'x' }
[regex]::Match('xabab', '(?<pair>ab)+')
[regex]::Match('x', 'y')
[regex]::Match('xabab', '(?<pair>ab)+').Groups
[regex]::Match('xabab', '(?<pair>ab)+').Groups['pair']
[regex]::Match('xabab', '(?<pair>ab)+').Groups['pair'].Captures
[regex]::Match('xabab', '(?<pair>ab)+').Groups['pair'].Captures[0]
[regex]::Matches('a1b2', '\d')
'a', 'b', 'c' | Select-String b -Context 1
('a', 'b', 'c' | Select-String b -Context 1).Context
[guid]'0f8fad5b-d9cb-469f-a165-70867728950e'
[version]'1.2.3'
[semver]'1.2.3-beta.1+5'
[wildcardpattern]::new('a*', 'IgnoreCase')
[StringComparison]::Ordinal
[Text.CodePagesEncodingProvider]::Instance
[Globalization.StringInfo]::new('ab')
[Text.Rune]::new(0x1F600)
[regex]::Match('(a(b))', '(?:(?<open>\()|(?<inside-open>\))|\w)+')
[cultureinfo]'de-DE'
