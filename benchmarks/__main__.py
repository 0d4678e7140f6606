"""Runs the workloads. At full size it also rewrites the figures and the chart of docs/performance.md."""

import argparse
import json
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks import report
from benchmarks.arena import Arena
from benchmarks.data import Orders
from benchmarks.workloads import WORKLOADS
from tools.engines import Engine, duckdb_engine, postgres_engine, trino_engine
from tools.postgres_server import find_binaries, postgres_server
from tools.programs import LOOPBACK
from tools.trino_server import trino_server

ROWS = {"duckdb": 5_000_000, "postgres": 1_000_000, "trino": 5_000_000}
# Background work would fall on whichever contender happened to be running.
POSTGRES = {
    "shared_buffers": "2GB",
    "work_mem": "64MB",
    "maintenance_work_mem": "512MB",
    "max_wal_size": "8GB",
    "autovacuum": "off",
}
TRINO = {"query.max-memory": "20GB"}


@contextmanager
def started(name: str, folder: Path) -> Iterator[Engine]:
    if name == "duckdb":
        yield duckdb_engine(folder / "warehouse.duckdb")
    elif name == "postgres":
        binaries = find_binaries()
        if not binaries:
            raise SystemExit("PostgreSQL's initdb was not found. Install it, or pass --engines duckdb.")
        with postgres_server(binaries, POSTGRES) as port:
            yield postgres_engine(port)
    else:
        with trino_server(["iceberg"], TRINO, ("-Xmx3G",), worker_jvm=("-Xmx12G",)) as port:
            yield trino_engine(f"http://dedup@{LOOPBACK}:{port}/iceberg")


def main() -> None:
    names = [workload.__name__ for workload in WORKLOADS]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--engines", nargs="+", choices=ROWS, default=["duckdb", "postgres"])
    parser.add_argument("--workloads", nargs="+", choices=names, default=names)
    parser.add_argument("--scale", type=float, default=1, help="a share of the rows, for a quick look")
    options = parser.parse_args()

    for name in options.engines:
        with tempfile.TemporaryDirectory() as folder, started(name, Path(folder)) as engine:
            arena = Arena(Path(folder), engine)
            for workload, engines in WORKLOADS.items():
                if name in engines and workload.__name__ in options.workloads:
                    with arena.cleared():
                        figures = workload(arena, Orders(name, round(ROWS[name] * options.scale)))
                    print(name, workload.__name__, json.dumps(figures), flush=True)
                    if options.scale == 1:
                        report.record(name, workload.__name__, figures)
    if options.scale == 1:
        report.publish()


main()
