workflow Parent {
    $results = foreach ($name in 'a', 'b', 'c') { Child -Name $name }
    $results | ForEach-Object { "$($_.Name) $($_.Due.ToString('yyyy-MM-dd')) $($_.Cost)" }
}
