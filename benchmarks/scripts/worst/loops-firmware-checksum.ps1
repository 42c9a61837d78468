# Verifies staged switch firmware blocks against the master image using CRC-32.
$blockCount = 300
$blockSize = 512
[uint32[]]$table = foreach ($n in 0..255) {
    [uint32]$c = $n
    for ($bit = 8; $bit -gt 0; $bit--) {
        $c = ($c -band 1) ? (0xEDB88320u -bxor ($c -shr 1)) : ($c -shr 1)
    }
    $c
}
$master = [byte[]]::new($blockCount * $blockSize)
for ($i = 0; $i -lt $master.Length; $i++) { $master[$i] = ($i * 131 + ($i -shr 9) * 17) -band 0xFF }
$staged = $master.Clone()
for ($i = 7001; $i -lt $staged.Length; $i += 20011) { $staged[$i] = $staged[$i] -bxor 0x10 }
$bad = [System.Collections.Generic.List[int]]::new()
for ($block = 0; $block -lt $blockCount; $block++) {
    $expected, $actual = foreach ($image in $master, $staged) {
        $crc = [uint32]::MaxValue
        $end = ($block + 1) * $blockSize
        for ($p = $block * $blockSize; $p -lt $end; $p++) {
            $crc = $table[($crc -bxor $image[$p]) -band 0xFF] -bxor ($crc -shr 8)
        }
        $crc -bxor [uint32]::MaxValue
    }
    if ($expected -ne $actual) { $bad.Add($block) }
}
"Blocks checked: $blockCount, last CRC: $($actual.ToString('X8'))"
"Resend $($bad.Count) blocks, starting with $($bad[0..2] -join ' ')"
