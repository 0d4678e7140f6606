"""Starts the servers that the chosen engines need, runs pytest on them, and stops them."""

import argparse
import os
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

from tools import REPOSITORY
from tools.postgres_server import find_binaries, postgres_server
from tools.programs import LOOPBACK

WORKERS = min(os.cpu_count() or 1, 4)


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
    command = [python, "-m", "pytest", "-q", "-n", str(WORKERS), "--dist", "worksteal", *arguments]
    return subprocess.run(command, cwd=REPOSITORY, env=environment, check=False).returncode


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other arguments go to pytest.", allow_abbrev=False)
    parser.add_argument("--engines", default="", help="such as duckdb,postgres,trino; each of them must run")
    options, arguments = parser.parse_known_args()
    engines = options.engines.split(",") if options.engines else ["duckdb", *["postgres"] * bool(find_binaries())]
    with servers(engines) as environment:
        status = run_pytest(environment, arguments)
    print(f"Tested on: {', '.join(engines)}.")
    if not options.engines and "postgres" not in engines:
        print("PostgreSQL was NOT tested: its binaries are not installed. Install them, or set DEDUP_POSTGRES_BIN.")
    return status


if __name__ == "__main__":
    sys.exit(main())
