$problems = @{ Missing = 0; Malformed = 0; Refused = 0 }; $closed = 0
foreach ($n in 1..1500) {
    try {
        switch ($n % 4) {
            0 { Get-Content "absent$n.txt" -ErrorAction Stop }
            1 { $null = [int]::Parse("port$n") }
            2 { throw [System.UnauthorizedAccessException]::new("No access to share$n") }
        }
    }
    catch [System.Management.Automation.ItemNotFoundException] { $problems.Missing++ }
    catch [System.FormatException] { $problems.Malformed++ }
    catch { $problems.Refused++; $last = $_.Exception.Message }
    finally { $closed++ }
}
"$($problems.Missing) $($problems.Malformed) $($problems.Refused) $closed $last"
