New-Object System.Object
$true
[switch]$true
[sbyte]-5
[byte]200
[int16]-300
[uint16]60000
7
[uint32]4000000000
[long]7
[uint64]::MaxValue
[bigint]::Pow(2, 200)
[single]0.1
-0.0
[double]::NaN
10.50d
[MidpointRounding]::AwayFromZero
[Globalization.NumberStyles]'AllowLeadingSign, AllowThousands'
[Base64FormattingOptions]::InsertLineBreaks
[TypeCode]::Int32
[random]::new(42)
[random]::new()
