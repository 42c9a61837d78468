"""Commands by the module that declares them."""

COMMANDS: dict[str, tuple[str, ...]] = {
    "clixml": ("ConvertFrom-CliXml", "ConvertTo-CliXml", "Export-Clixml", "Import-Clixml"),
    "csv_export": ("ConvertTo-Csv", "Export-Csv"),
    "csv_import": ("ConvertFrom-Csv", "Import-Csv"),
    "data_files": ("Import-LocalizedData", "Import-PowerShellDataFile"),
    "html": ("ConvertTo-Html",),
    "json": ("ConvertFrom-Json", "ConvertTo-Json", "Test-Json"),
    "xml": ("ConvertTo-Xml", "Select-Xml"),
}

ALIASES: dict[str, str] = {"epcsv": "Export-Csv", "ipcsv": "Import-Csv"}
