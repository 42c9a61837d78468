from tests.harness import run


def test_a_transcript_goes_on_after_a_resume(tmp_path):
    script = "workflow W { $null = Start-Transcript log.txt; 'before'; Suspend-Workflow; 'after'; Stop-Transcript }"
    run(script, tmp_path)
    lines = (tmp_path / "log.txt").read_text().splitlines()
    assert [line for line in lines if line in ("before", "after")] == ["before", "after"]
    assert "PowerShell transcript end" in lines


def test_a_transcript_that_cannot_be_written_ends_with_an_error(tmp_path):
    result = run("$null = Start-Transcript logs/log.txt; Remove-Item logs -Recurse; 'one'; 'two'", tmp_path)
    assert result.stdout == "one\ntwo\n"
    assert result.stderr.count("\n") == 1
    assert "log.txt" in result.stderr
