"""Types by the module that declares them."""

TYPES: dict[str, tuple[str, ...]] = {
    "calendars": (
        "System.Globalization.Calendar",
        "System.Globalization.CalendarWeekRule",
        "System.Globalization.DateTimeFormatInfo",
        "System.Globalization.GregorianCalendar",
        "System.Globalization.ISOWeek",
    ),
    "date_members": ("System.DateTime",),
    "date_parsing": ("System.Globalization.DateTimeStyles",),
    "dates": ("System.DateTimeKind", "System.DayOfWeek", "Microsoft.PowerShell.Commands.DisplayHintType"),
    "halves": ("System.DateOnly", "System.TimeOnly"),
    "offset_members": ("System.DateTimeOffset",),
    "span_members": ("System.TimeSpan",),
    "stopwatches": ("System.Diagnostics.Stopwatch",),
    "zones": ("System.TimeZoneInfo", "System.TimeZone"),
}
