workflow Branches {
    $done = @()
    parallel {
        $workflow:done += 'quick'
        sequence {
            Suspend-Workflow -Label approval
            $workflow:done += 'approved'
        }
        foreach -parallel -ThrottleLimit 2 ($number in 1..4) {
            if ($number -eq 2) { Suspend-Workflow -Label second }
            $workflow:done += "item $number"
        }
    }
    ($done | Sort-Object) -join ', '
}
