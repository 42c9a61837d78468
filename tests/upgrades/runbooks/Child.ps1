workflow Child {
    param([string] $Name)
    [pscustomobject]@{ Name = "$Name before"; Due = [datetime] '2020-02-29'; Cost = 1.10d }
    if ($Name -eq 'b') { Suspend-Workflow }
    [pscustomobject]@{ Name = "$Name after"; Due = [datetime] '2021-03-01'; Cost = 2.50d }
}
