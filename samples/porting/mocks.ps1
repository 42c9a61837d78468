# For sma rehearse: the directory has two leavers, and agrees to anything.
function Invoke-RestMethod($Uri, $Method = 'Get', $Headers) {
    if ($Method -eq 'Get') {
        foreach ($id in 'ana', 'ben') { [pscustomobject]@{ id = $id; manager = 'lee@contoso.example' } }
    }
}
