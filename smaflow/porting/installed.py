"""A check that counts what an installation holds."""

from __future__ import annotations

from collections.abc import Iterable

from runtime.installation import Installation
from smaflow.porting.estate import check_paths
from smaflow.porting.model import Report
from smaflow.porting.surroundings import Surroundings


def check_against(installation: Installation, paths: Iterable[str]) -> list[Report]:
    return check_paths(paths, Surroundings())
