function Get-Paths($Rows, $Columns) {
    if ($Rows -eq 1 -or $Columns -eq 1) { return 1 }
    (Get-Paths ($Rows - 1) $Columns) + (Get-Paths $Rows ($Columns - 1))
}
Get-Paths 9 10
