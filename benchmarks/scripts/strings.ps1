$total = 0
foreach ($n in 1..40000) {
    $path = "  CN=User $n,OU=Staff,DC=example,DC=org "
    $name = $path.Trim().Split(',')[0].Substring(3).ToUpper().Replace(' ', '_')
    $total += ('{0,-12}|{1:D6}' -f $name, $n).Length
}
$total
