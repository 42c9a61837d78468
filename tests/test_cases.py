import pytest

from tests.casefiles import CASES, read_cases, tidy
from tests.harness import run

ALL = [
    pytest.param(case, id=f"{path.parent.name}/{path.stem}: {case.title}")
    for path in sorted(CASES.rglob("*.cases"))
    for case in read_cases(path)
]


@pytest.mark.parametrize("case", ALL)
def test_case(case):
    result = run(case.script)
    assert tidy(result.stdout) == case.expected, result.stderr
    assert "smaflow failed here" not in result.stderr
