# Writes interpreter/cultures.jsonl: what .NET says of each culture that smaflow has, one to a line.
$names = '', 'en', 'en-US' + (-split 'en-GB en-AU en-CA en-IE en-NZ de de-DE de-AT de-CH fr fr-FR fr-BE fr-CA fr-CH
    nl nl-NL nl-BE es es-ES es-MX it it-IT pt pt-BR pt-PT sv sv-SE da da-DK nb nb-NO fi fi-FI pl pl-PL cs cs-CZ
    ru ru-RU ja ja-JP')

function Get-Facts($Source, [string]$Names) {
    $facts = [ordered]@{}
    foreach ($name in -split $Names) { $facts[$name] = $Source.$name }
    $facts
}

foreach ($name in $names) {
    $culture = [cultureinfo]::GetCultureInfo($name)
    [ordered]@{
        Name     = $name
        Parent   = $culture.Parent.Name
        Specific = [cultureinfo]::CreateSpecificCulture($name).Name
        Era      = $culture.DateTimeFormat.GetEraName(1)
        Shapes   = 'P0', 'C0' | ForEach-Object { (7).ToString($_, $culture), (-7).ToString($_, $culture) -replace '70*', '{}' }
        Culture  = Get-Facts $culture 'LCID KeyboardLayoutId Name IetfLanguageTag DisplayName NativeName EnglishName
            TwoLetterISOLanguageName ThreeLetterISOLanguageName ThreeLetterWindowsLanguageName IsNeutralCulture IsReadOnly'
        Text     = Get-Facts $culture.TextInfo 'ANSICodePage OEMCodePage MacCodePage EBCDICCodePage LCID CultureName
            IsReadOnly ListSeparator IsRightToLeft'
        Numbers  = Get-Facts $culture.NumberFormat 'CurrencyDecimalDigits CurrencyDecimalSeparator CurrencyGroupSeparator
            CurrencySymbol NaNSymbol NegativeSign NumberDecimalDigits NumberDecimalSeparator NumberGroupSeparator
            PercentDecimalDigits PercentDecimalSeparator PercentGroupSeparator PercentSymbol PositiveSign PositiveInfinitySymbol'
        Dates    = Get-Facts $culture.DateTimeFormat 'AMDesignator PMDesignator DateSeparator TimeSeparator FirstDayOfWeek
            CalendarWeekRule IsReadOnly NativeCalendarName LongDatePattern LongTimePattern MonthDayPattern ShortDatePattern
            ShortTimePattern YearMonthPattern DayNames AbbreviatedDayNames ShortestDayNames MonthNames AbbreviatedMonthNames
            MonthGenitiveNames AbbreviatedMonthGenitiveNames'
    } | ConvertTo-Json -Compress -EnumsAsStrings
}
