"""smaflow as people install it. Its dependencies are borrowed from this environment, so nothing is downloaded."""

import os
import shutil
import subprocess
import sys
import sysconfig
import tomllib
import venv
from pathlib import Path

import pytest

from tests.cli.driver import ROOT

PIP = ["-m", "pip", "--disable-pip-version-check", "--quiet"]
OFFLINE = ["--no-deps", "--no-index", "--no-build-isolation"]


def call(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture
def project(tmp_path):
    """A copy of what a build needs, as it is in the work tree."""
    copy = tmp_path / "project"
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    for package in settings["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]:
        shutil.copytree(ROOT / package, copy / package, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", ".gitignore"):
        shutil.copy(ROOT / name, copy)
    return copy


def as_wheel(project):
    call(sys.executable, "-m", "hatchling", "build", "--target", "wheel", cwd=project)
    return next((project / "dist").glob("*.whl"))


def as_git_url(project):
    if shutil.which("git") is None:
        pytest.skip("git is not on the PATH")
    apart = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    apart |= {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
    for step in (
        ["init"],
        ["add", "."],
        ["-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "-m", "All"],
    ):
        call("git", *step, cwd=project, env=apart)
    return f"git+{project.as_uri()}"


@pytest.mark.parametrize("packaged", [as_wheel, as_git_url])
def test_an_installed_copy_runs_a_sample(packaged, project, tmp_path):
    prefix = tmp_path / "environment"
    venv.create(prefix)
    paths = sysconfig.get_paths("venv", {"base": prefix, "platbase": prefix})
    # A folder named in a .pth file has its own .pth files ignored, so the editable install stays out of sight.
    Path(paths["purelib"], "borrowed.pth").write_text(
        "\n".join({sysconfig.get_path(p) for p in ("purelib", "platlib")})
    )
    environment = {name: value for name, value in os.environ.items() if not name.startswith(("SMA_", "PYTHON"))}
    python = shutil.which("python", path=paths["scripts"])
    call(python, *PIP, "install", *OFFLINE, "--ignore-installed", "--no-compile", packaged(project), env=environment)
    shutil.rmtree(project, ignore_errors=True)

    options = {"cwd": tmp_path, "env": environment | {"SMA_HOME": str(tmp_path / "home")}}
    assert call(python, "-c", "import runtime; print(runtime.__file__)", **options).startswith(str(prefix))
    sample = shutil.copy(ROOT / "samples/Update-VM.ps1", tmp_path)
    shown = call(shutil.which("sma", path=paths["scripts"]), "run", sample, **options)
    assert shown.endswith("Restarted web01\nTold the team\nweb01 is up to date\n")
