"""A feature is its folder and one line: without those, the rest is whole."""

import os
import re
import shutil
import subprocess
import sys

import pytest

from harness import only, thorough
from tools import REPOSITORY
from tools.lint_macros import faults

FEATURES = sorted(path.parent.name for path in REPOSITORY.glob("macros/features/*/feature.sql"))


def copy_without(features, root):
    for folder in ("docs", "macros", "models", "tools", "integration_tests"):
        shutil.copytree(REPOSITORY / folder, root / folder)
    for file in ("dbt_project.yml", "packages.yml", "pyproject.toml"):
        shutil.copy(REPOSITORY / file, root)
    listing = root / "macros/features/features.sql"
    for feature in features:
        shutil.rmtree(root / "macros/features" / feature)
        listing.write_text(re.sub(rf".*\._{feature}_feature\(\),\n", "", listing.read_text()))


@thorough
@pytest.mark.parametrize("feature", FEATURES)
def test_nothing_else_needs_a_feature(feature, tmp_path):
    copy_without([feature], tmp_path)
    assert [fault for fault in faults(tmp_path) if "nothing calls" not in fault] == []


@thorough
@only("duckdb")
def test_the_core_passes_its_tests_without_any_feature(engine, tmp_path):
    copy_without(FEATURES, tmp_path / "package")
    folders = ["integration_tests/core", "integration_tests/lib"]
    command = [sys.executable, "-m", "pytest", "-q", "-m", "not thorough", f"--basetemp={tmp_path / 'runs'}", *folders]
    environment = {**os.environ, "DEDUP_ENGINES": engine}
    result = subprocess.run(command, cwd=tmp_path / "package", env=environment, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout
    assert int(re.search(r"(\d+) passed", result.stdout)[1]) > 50
