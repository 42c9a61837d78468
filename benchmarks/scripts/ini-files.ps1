function ConvertFrom-Ini([string[]]$Lines) {
    $sections = @{}
    switch -Regex ($Lines) {
        '^\s*;' { continue }
        '^\[(.+)\]$' { $section = $Matches[1]; $sections[$section] = @{} }
        '^(\w+)\s*=\s*(.*)$' { $sections[$section][$Matches[1]] = $Matches[2].Trim() }
    }
    $sections
}
$text = foreach ($n in 1..40) { "[site$n]"; '; generated'; "port = $(8000 + $n)"; "root = D:\web\$n " }
$sum = 0
foreach ($n in 1..100) { $ini = ConvertFrom-Ini $text; $sum += [int]$ini["site$($n % 40 + 1)"].port }
$sum
