$added = 0; $removed = 0
foreach ($group in 1..60) {
    $wanted = 1..150 | ForEach-Object { "user$($_ * 2 + $group)" }
    $present = 1..150 | ForEach-Object { "user$($_ * 3)" }
    $changes = Compare-Object $present $wanted
    $added += @($changes | Where-Object SideIndicator -eq '=>').Count
    $removed += @($changes | Where-Object SideIndicator -eq '<=').Count
}
"$added $removed"
