"""Runs the workloads. At full size it also rewrites the figures and the chart of docs/performance.md."""

import argparse
import json
import tempfile
from pathlib import Path

from benchmarks import report
from benchmarks.arena import Arena
from benchmarks.data import Orders
from benchmarks.servers import started
from benchmarks.workloads import WORKLOADS

ROWS = {"duckdb": 5_000_000, "postgres": 1_000_000, "trino": 5_000_000}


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
