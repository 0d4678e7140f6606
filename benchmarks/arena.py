"""Runs contenders in turn from the same starting table, and checks that they end with the same rows."""

import gc
import json
import shutil
import statistics
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from benchmarks import meters
from benchmarks.contenders import HAND_TUNED_MATERIALIZATION, model_sql
from benchmarks.data import COLUMNS, KEY
from tools.dbt_project import DbtProject
from tools.engines import Engine
from tools.invocation import Invocation

REPEATS = 3
# Runs of under a second vary by more than the differences between them.
SHORT_REPEATS = 7
Figures = dict[str, float]
KEY_INDEX = f"create unique index on {{}} ({', '.join(KEY)}) nulls not distinct"
TRINO_VERSION = 'select cast(to_unixtime(max(committed_at)) * 1000 as bigint) from bench."{}$snapshots"'
CHECKSUMS = {
    "duckdb": f"sum(hash({COLUMNS}))",
    "postgres": f"sum(hash_record_extended(row({COLUMNS}), 0))",
    "trino": f"checksum(row({COLUMNS}))",
}


class Arena(DbtProject):
    def __init__(self, folder: Path, engine: Engine) -> None:
        super().__init__(folder, engine, "bench")
        self.write("dbt_project.yml", {"name": "bench", "profile": "bench"})
        self.write("macros/hand_tuned.sql", HAND_TUNED_MATERIALIZATION)
        self.write_profile("bench")
        self.routes: dict[str, str] = {}

    @contextmanager
    def cleared(self) -> Iterator[None]:
        for folder in ("models", "snapshots"):
            shutil.rmtree(self.folder / folder, ignore_errors=True)
        self.engine.query("create schema bench")
        yield
        self.engine.query("drop schema bench cascade")

    def create(self, table: str, select: str, indexes: Sequence[str] = ()) -> None:
        self.engine.query(f"drop table if exists bench.{table}")
        self.engine.query(f"create table bench.{table} as {select}")
        if self.engine.name == "postgres":
            for statement in [*indexes, "vacuum analyze {}"]:
                self.engine.query(statement.format(f"bench.{table}"))

    def run(self, *arguments: str, command: str = "run", **variables: Any) -> Invocation:
        if self.engine.name != "trino":
            self.engine.query("checkpoint")
        gc.collect()  # Or the garbage of one contender would hold up another.
        invocation = self.dbt(command, *arguments, variables=variables)
        if not invocation.success:
            raise SystemExit(invocation.output)
        self.routes |= invocation.routes
        return invocation

    def seconds(self, model: str, expected: Collection[str] = (), **variables: Any) -> float:
        """The model's time. The `expected` counts of its result line must not be zero."""
        invocation = self.run("-s", model, **variables)
        if any(count not in invocation.counts(model) for count in expected):
            raise SystemExit(f"{model} had nothing to do: {invocation.counts(model)}")
        return float(invocation.nodes[model].execution_time)

    def seconds_in_a_new_process(self, model: str, **variables: Any) -> tuple[float, float]:
        """The model's time when dbt has yet to compile any macro, and dbt's peak memory in megabytes."""
        megabytes = meters.peak_megabytes(self.start_dbt("run", "-s", model, "--quiet", variables=variables))
        [result] = json.loads((self.folder / "target" / "run_results.json").read_text())["results"]
        return result["execution_time"], megabytes

    def assert_equal(self, tables: Sequence[str]) -> None:
        sums = {
            name: self.engine.query(f'select count(*), {CHECKSUMS[self.engine.name]} from bench."{name}"')
            for name in tables
        }
        if len({str(figures) for figures in sums.values()}) > 1:
            raise SystemExit(f"The contenders' tables differ: {sums}")


class Contest:
    """Contenders that each start from a copy of one table. `label` keeps several contests apart in one arena."""

    def __init__(
        self,
        arena: Arena,
        contenders: Sequence[str],
        stored: str,
        batch: str,
        is_extract: bool,
        label: str = "",
        indexes: Sequence[str] = (KEY_INDEX,),
        detour: Mapping[str, float] | None = None,
    ) -> None:
        self.arena, self.indexes, self.label = arena, indexes, label
        self.models = [f"{contender}{label}" for contender in contenders]
        arena.create(f"stored{label}", stored)
        arena.create(f"batch{label}", batch)
        arena.create("few", f"select * from bench.stored{label} limit 10")
        for contender, model in zip(contenders, self.models, strict=True):
            config: dict[str, Any] = {}
            if (contender, arena.engine.name) == ("table", "postgres"):
                config["post_hook"] = KEY_INDEX.format("{{ this }}")
            arena.write(f"models/{model}.sql", model_sql(contender, is_extract, detour, **config))
            arena.create(f'"{model}"', "select * from bench.few")
        # Compiles the macros, which dbt does once per process.
        arena.run("-s", *self.models, batch="few")
        self.rows = arena.engine.query(f"select count(*) from bench.stored{label}")[0][0]

    def reset(self, model: str) -> None:
        self.arena.create(f'"{model}"', f"select * from bench.stored{self.label}", self.indexes)
        if model.startswith("ours"):  # As if the package had built this copy.
            logged = f"live_after = {self.rows}"
            if self.arena.engine.name == "trino":
                [(version,)] = self.arena.engine.query(TRINO_VERSION.format(model))
                logged += f", table_version = {version}"
            self.arena.engine.query(f"update bench.{model}__dedup_runs set {logged}")

    def play(self, again: Sequence[str] = ()) -> Figures:
        """One timed run of each contender; those in `again` then get the same batch a second time."""
        figures = {}
        for model in self.models:
            self.reset(model)
            for suffix in ["", *["_again"] * (model in again)]:
                if suffix and self.arena.engine.name == "postgres":  # Else tidying up after the first run would count.
                    self.arena.engine.query(f'vacuum bench."{model}"')
                with meters.megabytes_written(self.arena.engine) as written:
                    figures[f"{model}{suffix}"] = self.arena.seconds(model, batch=f"batch{self.label}")
                figures |= {f"{model}{suffix}_megabytes": megabytes for megabytes in written}
        return figures


def medians(rounds: Sequence[Mapping[str, float]]) -> Figures:
    samples = defaultdict(list)
    for figures in rounds:
        for name, figure in figures.items():
            samples[name].append(figure)
    return {name: round(statistics.median(figures), 4) for name, figures in samples.items()}


def compete(*contests: Contest, again: Sequence[str] = (), repeats: int = REPEATS) -> Figures:
    figures = medians([contest.play(again) for _ in range(repeats) for contest in contests])
    for contest in contests:
        if len(contest.models) > 1:
            contest.arena.assert_equal(contest.models)
    return figures
