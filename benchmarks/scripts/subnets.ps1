function ConvertTo-Number([string]$Address) {
    $number = [long]0
    foreach ($octet in $Address.Split('.')) { $number = ($number -shl 8) + [int]$octet }
    $number
}
$network = ConvertTo-Number '10.16.0.0'; $mask = ConvertTo-Number '255.240.0.0'; $inside = 0
foreach ($n in 1..8000) { if (((ConvertTo-Number "10.$($n % 64).$($n % 251).7") -band $mask) -eq $network) { $inside++ } }
$inside
