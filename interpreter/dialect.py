"""Every difference between Windows PowerShell 5.1 and PowerShell 7 that a script can see.

Workflows only ever ran on the first, so a workflow and all that it calls get `DESKTOP`; a script gets `CORE`.
Where either edition merely raised an error, both dialects accept the form.
"""

from __future__ import annotations


class Dialect:
    """Each flag is named for what 5.1 does, and is false in 7."""

    def __init__(self, edition: str, version: str, *, legacy: bool) -> None:
        self.edition = edition
        self.version = version

        self.plain_escapes = legacy
        """`e and `u{41} are the letters themselves."""
        self.split_at_any_character = legacy
        """'a,b;c'.Split(',;') takes a string as a set of characters."""
        self.fifteen_digit_doubles = legacy
        """ToString() and -f give 15 digits, not the shortest text that reads back."""
        self.formats_round_half_away = legacy
        """'{0:N0}' -f 2.5 is 3."""
        self.compares_control_characters = legacy
        """Comparisons do not ignore control characters."""
        self.plain_space_before_pm = legacy
        """U+0020, not U+202F."""
        self.empty_variable_is_unset = legacy
        """$env:X = '' removes X."""
        self.two_digit_years_end_at_2029 = legacy
        self.custom_object_has_no_count = legacy
        self.splat_takes_positions = legacy
        """A splatted name that is no parameter leaves later positional arguments in $args."""
        self.parentheses_reset_success = legacy
        """$? is true after (Write-Error x)."""
        self.program_errors_obey_preference = legacy
        """A program's redirected standard error throws under Stop."""

        self.json_array_is_one_object = legacy
        self.json_narrow_numbers = legacy
        """7 is an Int32, and what overflows Int64 a Decimal."""
        self.json_millisecond_dates = legacy
        """Dates are written and read as \\/Date(ms)\\/, and ISO dates stay strings."""
        self.json_hanging_layout = legacy
        """CRLF, two spaces after a colon, members under their bracket, markup escaped, silence past -Depth."""
        self.csv_type_line = legacy
        self.keys_are_not_properties = legacy
        """For Export-Csv, Sort-Object and Measure-Object of hashtables."""
        self.groups_in_first_seen_order = legacy
        self.exclude_needs_property = legacy
        """Select-Object -ExcludeProperty does nothing without -Property."""
        self.local_unix_time = legacy
        """Get-Date -UFormat %s is the local clock with a fraction, and %V and %G are not ISO weeks."""

        self.utf8_has_bom = legacy
        """-Encoding UTF8 writes one, and [Text.Encoding]::Default is Windows-1252."""
        self.output_encoding = "ASCII" if legacy else "UTF8"
        self.content_keeps_delimiter = legacy
        self.blank_path_exists = legacy
        """Test-Path ' ' is true."""
        self.web_forms = legacy
        """Headers are strings, a `null` body is text, and too many redirects give the last response."""


CORE = Dialect("Core", "7.6.0", legacy=False)
DESKTOP = Dialect("Desktop", "5.1.17763.1", legacy=True)
