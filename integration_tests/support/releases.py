"""The package as it was released."""

import shutil
import subprocess

import pytest

from harness import Project
from tools import REPOSITORY

FORMAT_1 = "50e5d76"
FORMAT_2 = "5ff5336"


def on_release(project, commit, folder):
    """The same models and schema, with the package as it was at that commit."""
    archive = subprocess.run(["git", "-C", REPOSITORY, "archive", commit], capture_output=True, check=False)
    if archive.returncode:
        pytest.skip(f"this clone does not have commit {commit}")
    package = folder / "dbt_packages/dedup_merge"
    package.mkdir(parents=True)
    subprocess.run(["tar", "-x", "-C", package], input=archive.stdout, check=True)
    shutil.copytree(project.folder / "models", folder / "models")
    released = Project(folder, project.engine, project.schema)
    released.is_on_v2 = False  # No release ran there.
    released.write("packages.yml", {"packages": [{"local": str(package)}]})
    released.configure()
    released.write_profile("tests")
    return released
