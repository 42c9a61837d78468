class Bucket {
    [int]$Tokens = 10
    [bool] Take([int]$Cost) { if ($this.Tokens -lt $Cost) { $this.Tokens += 7; return $false }; $this.Tokens -= $Cost; return $true }
}
$bucket = [Bucket]::new(); $allowed = 0
foreach ($n in 1..60000) { if ($bucket.Take($n % 4)) { $allowed++ } }
$allowed
