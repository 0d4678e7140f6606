"""Runs the tests on the versions in requirements/matrix.yml."""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import yaml

from tools import REPOSITORY
from tools.environments import environment_with
from tools.programs import conda_install
from tools.run_tests import run_pytest, servers

# These test the manual and the examples, which are written for the main version.
OF_THE_MAIN_VERSION = [
    path for path in sorted((REPOSITORY / "integration_tests/packaging").glob("*.py")) if path.name != "test_install.py"
]
TEST_TOOLS = ["pandas", "pyarrow", "pytest", "pytest-xdist", "pytz"]
V2_REFUSAL = "dedup_merge does not run on dbt 2"


def test_tools() -> list[str]:
    pins = (REPOSITORY / "requirements" / "dev.txt").read_text().split()
    return [pin for pin in pins if pin.partition("==")[0] in TEST_TOOLS]


def passes_tests(name: str, row: dict[str, Any], arguments: list[str]) -> bool:
    programs = environment_with(name, [*row["packages"], *test_tools()])
    postgres = conda_install("postgresql", row["postgres"]) / "bin" if "postgres" in row else None
    ignored = [] if row.get("with_examples") else [f"--ignore={path}" for path in OF_THE_MAIN_VERSION]
    with servers(row["engines"], postgres) as environment:
        return run_pytest(environment, [*ignored, *arguments], str(programs / "python")) == 0


def refuses_plainly(name: str, row: dict[str, Any]) -> bool:
    """A dbt that the package does not run on must parse the examples, and be told so when it runs one."""
    dbt = environment_with(name, row["packages"]) / "dbt"
    # Without this library, dbt v2 would download a driver.
    library = conda_install("libduckdb", row["libduckdb"]) / "lib"
    environment = {**os.environ, "DO_NOT_TRACK": "1", "LD_LIBRARY_PATH": str(library)}
    with tempfile.TemporaryDirectory() as folder:
        package = Path(folder) / "dedup_merge"
        shutil.copytree(REPOSITORY, package, ignore=shutil.ignore_patterns(".*", "dbt_packages", "target"))

        def call(example: str, *arguments: str) -> subprocess.CompletedProcess[str]:
            command = [str(dbt), *arguments, "--no-version-check"]
            project = Path(folder) / example
            return subprocess.run(command, cwd=project, env=environment, check=False, capture_output=True, text=True)

        parses = []
        for example in sorted((package / "examples").iterdir()):
            project = shutil.copytree(example, Path(folder) / example.name)
            (project / "packages.yml").write_text("packages:\n  - local: ../dedup_merge\n")
            parses += [call(example.name, "deps"), call(example.name, "parse")]
        refusals = [
            call("recipes", "run", "-s", "contacts"),
            call("recipes", "run-operation", "dedup_merge.undo", "--args", "{model: contacts}"),
        ]
    failures = [done for done in parses if done.returncode]
    failures += [done for done in refusals if not done.returncode or V2_REFUSAL not in done.stdout + done.stderr]
    for done in failures:
        print(done.stdout, done.stderr)
    return not failures


def main() -> int:
    rows = yaml.safe_load((REPOSITORY / "requirements" / "matrix.yml").read_text())
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other arguments go to pytest.", allow_abbrev=False)
    parser.add_argument("--rows", nargs="+", choices=rows, default=list(rows))
    options, arguments = parser.parse_known_args()
    outcomes = {
        name: passes_tests(name, row, arguments) if "engines" in row else refuses_plainly(name, row)
        for name, row in rows.items()
        if name in options.rows
    }
    for name, passed in outcomes.items():
        postgres = [f"PostgreSQL {rows[name]['postgres']}"] if "postgres" in rows[name] else []
        print("passed" if passed else "FAILED", *rows[name]["packages"], *postgres)
    return int(not all(outcomes.values()))


if __name__ == "__main__":
    sys.exit(main())
