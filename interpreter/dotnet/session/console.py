"""The colours that Write-Host takes."""

from interpreter.values.enums import define_enum

CONSOLE_COLOR = define_enum(
    "System.ConsoleColor",
    "Black DarkBlue DarkGreen DarkCyan DarkRed DarkMagenta DarkYellow Gray "
    "DarkGray Blue Green Cyan Red Magenta Yellow White",
)
