"""Each way to install it. The build tool and the dependencies are this environment's, so nothing is downloaded."""

import json
import os
import shutil
import subprocess
import sys

import pytest

import reins
from support import ROOT

APP = "import reins; print(reins.__file__); print(reins.Reins().render('support').model)"


def run(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


def pip(command, *parameters):
    run(sys.executable, "-m", "pip", command, "-q", "--no-index", "--no-deps", "--no-build-isolation", *parameters)


def checkout(_folder):
    return ROOT / "python"


def wheel(folder):
    pip("wheel", "--wheel-dir", folder, ROOT / "python")
    return next(folder.glob("reins_client-*-py3-none-any.whl"))


def git_url(folder):
    repository = folder / "reins"
    shutil.copytree(ROOT / "python", repository / "python", ignore=shutil.ignore_patterns(".*", "__pycache__"))
    author = ["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]
    for command in [["init", "-q"], ["add", "."], [*author, "commit", "-qm", "Test"]]:
        run("git", *command, cwd=repository)
    return f"git+{repository.as_uri()}#subdirectory=python"


@pytest.mark.parametrize("source", [checkout, wheel, git_url])
def test_pip_installs_it(source, tmp_path):
    target = tmp_path / "site-packages"
    pip("install", "--target", target, source(tmp_path))
    printed = run(sys.executable, "-c", APP, cwd=tmp_path, env={**os.environ, "PYTHONPATH": str(target)})
    assert printed.splitlines() == [str(target / "reins/__init__.py"), "mock"]
    assert (target / "reins/py.typed").exists()


def test_its_version_and_licence_are_the_servers():
    assert reins.__version__ == json.loads((ROOT / "package.json").read_text())["version"]
    assert (ROOT / "python/LICENSE").read_text() == (ROOT / "LICENSE").read_text()
