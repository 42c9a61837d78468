[datetime]::new(2024, 3, 5, 14, 7, 9, [DateTimeKind]::Utc)
Get-Date '2024-03-05' -DisplayHint Date
[datetimeoffset]'2024-03-05T14:07:09+05:30'
[timespan]'-1.02:03:04.5'
[TimeZoneInfo]::FindSystemTimeZoneById('W. Europe Standard Time')
[TimeZoneInfo]::Local
[TimeZone]::CurrentTimeZone
[Diagnostics.Stopwatch]::new()
(Get-Culture).Calendar
(Get-Culture).DateTimeFormat
[DayOfWeek]::Monday
[DateOnly]::new(2024, 3, 5)
[TimeOnly]::new(14, 7)
