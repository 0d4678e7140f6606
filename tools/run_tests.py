"""Starts the servers that the chosen engines need, runs pytest on them, and stops them."""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

from tools import REPOSITORY
from tools.lint_sql import LINTED_ENGINES, lint_statements
from tools.postgres_server import find_binaries, postgres_server
from tools.programs import LOOPBACK

WORKERS = min(os.cpu_count() or 1, 4)
IN_MEMORY = Path("/dev/shm")


def seed() -> str:
    """DEDUP_SEED, or else the commit: each commit then plays other scenarios, and a failure can be replayed."""
    if given := os.environ.get("DEDUP_SEED"):
        return given
    if not (REPOSITORY / ".git").exists():
        return "1"
    return subprocess.check_output(["git", "rev-parse", "HEAD"], cwd=REPOSITORY, text=True)[:8]


def fast_folder() -> Path | None:
    """A folder in memory if there is a roomy one, since dbt and DuckDB otherwise wait for the disk in each run."""
    if not os.access(IN_MEMORY, os.W_OK) or shutil.disk_usage(IN_MEMORY).free < 4 * 2**30:
        return None
    return None if os.statvfs(IN_MEMORY).f_flag & os.ST_NOEXEC else IN_MEMORY  # DuckLake's extension loads from there.


@contextmanager
def servers(engines: Sequence[str], postgres: Path | None = None) -> Iterator[dict[str, str]]:
    """Yield the environment in which the tests find these engines."""
    with ExitStack() as running:
        environment = {**os.environ, "DEDUP_ENGINES": ",".join(engines)}
        if "postgres" in engines:
            binaries = postgres or find_binaries()
            if not binaries:
                raise SystemExit("PostgreSQL's initdb was not found. Install it, or set DEDUP_POSTGRES_BIN.")
            environment["DEDUP_POSTGRES_BIN"] = str(binaries)
            environment["DEDUP_POSTGRES_PORT"] = str(running.enter_context(postgres_server(binaries)))
        if "trino" in engines and "DEDUP_TRINO_URL" not in environment:
            from tools.trino_server import trino_server

            # To list schemas, this Trino walks all files of the catalog, and fails if a table is dropped meanwhile
            # (trinodb/trino#20520). So each of pytest's workers has a catalog to itself.
            port = running.enter_context(trino_server([f"iceberg_gw{number}" for number in range(WORKERS)]))
            environment["DEDUP_TRINO_URL"] = f"http://dedup@{LOOPBACK}:{port}/iceberg_{{worker}}"
        yield environment


def run_pytest(environment: dict[str, str], arguments: Sequence[str], python: str = sys.executable) -> int:
    environment = {**environment, "DEDUP_SEED": seed()}
    replay = f"DEDUP_SEED={environment['DEDUP_SEED']}"
    print(f"The scenarios are drawn with {replay}.", flush=True)
    with tempfile.TemporaryDirectory(prefix="dedup_merge_tests_", dir=fast_folder()) as folder:
        options = ["-q", "-n", str(WORKERS), "--dist", "worksteal", f"--basetemp={folder}"]
        command = [python, "-m", "pytest", *options, *arguments]
        status = subprocess.run(command, cwd=REPOSITORY, env=environment, check=False).returncode
    if status:
        print(f"To draw the same scenarios again, set {replay}.")
    return status


def run_all(environment: dict[str, str], engines: Sequence[str], arguments: Sequence[str]) -> int:
    """Runs both tiers, and then sqlfluff on what the tests that are marked `linted` have sent."""
    with tempfile.TemporaryDirectory() as log:
        status = run_pytest({**environment, "DEDUP_SQL_LOG": log}, ["--all", *arguments])
        for engine in engines:
            if engine in LINTED_ENGINES:
                status |= lint_statements(Path(log), engine, may_be_empty=bool(arguments))
    return status


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other arguments go to pytest.", allow_abbrev=False)
    parser.add_argument("--engines", default="", help="such as duckdb,postgres,trino; each of them must run")
    parser.add_argument("--all", action="store_true", help="also the slow tests, and sqlfluff on the SQL that is sent")
    options, arguments = parser.parse_known_args()
    engines = options.engines.split(",") if options.engines else ["duckdb", *["postgres"] * bool(find_binaries())]
    with servers(engines) as environment:
        status = run_all(environment, engines, arguments) if options.all else run_pytest(environment, arguments)
    print(f"Tested on: {', '.join(engines)}.")
    if not options.engines and "postgres" not in engines:
        print("PostgreSQL was NOT tested: its binaries are not installed. Install them, or set DEDUP_POSTGRES_BIN.")
    return status


if __name__ == "__main__":
    sys.exit(main())
