"""Each workload returns medians by contender: seconds, unless the name says otherwise."""

import json
import statistics
import subprocess
import tempfile
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from benchmarks import overhead, proportion
from benchmarks.arena import KEY_INDEX, REPEATS, SHORT_REPEATS, Arena, Contest, Figures, compete, medians
from benchmarks.contenders import STOCK
from benchmarks.data import COLUMNS, Orders
from benchmarks.follower import follower
from benchmarks.history import history, long_history, stacked
from benchmarks.routes import routes
from benchmarks.servers import LOCAL, started
from benchmarks.withheld import many_held, withheld
from tools import REPOSITORY
from tools.environments import environment_with


def extract(arena: Arena, orders: Orders) -> Figures:
    on_trino = orders.engine == "trino"
    # On DuckDB, dbt's merge of millions of shuffled rows takes minutes, so delete+insert is the one to beat.
    stock = {"duckdb": ["delete_insert"], "postgres": list(STOCK), "trino": ["merge"]}[orders.engine]
    contenders = ["ours", *stock, *([] if on_trino else ["hand_tuned", "table"])]
    contest = Contest(arena, contenders, orders.stored(), orders.extract(), is_extract=True)
    holey = replace(orders, null_keys=True)
    nulls = Contest(arena, ["ours"], holey.stored(), holey.extract(), is_extract=True, label="_null_keys")
    figures = compete(
        contest, nulls, again={"postgres": ["ours", "delete_insert"], "duckdb": ["ours"], "trino": []}[orders.engine]
    )
    if not on_trino:
        [(changed,)] = arena.engine.query("select changed from bench.ours__dedup_runs order by run_number desc limit 1")
        if changed:
            raise SystemExit("The same extract again wrote rows.")
    if orders.engine != "duckdb":
        return figures
    return figures | {"dlt": _dlt_seconds(arena)} | _peak_memory(contest, ["ours", *stock])


def _peak_memory(contest: Contest, models: list[str]) -> Figures:
    """In megabytes, of a dbt process with DuckDB inside it."""
    figures: Figures = {}
    for model in models:
        contest.reset(model)
        figures[f"{model}_memory"] = round(contest.arena.seconds_in_a_new_process(model)[1])
    return figures


def _dlt_seconds(arena: Arena) -> float:
    python = environment_with("dlt", ["-r", str(REPOSITORY / "requirements" / "dlt.txt")]) / "python"
    with tempfile.TemporaryDirectory() as folder:
        for table in ("stored", "batch"):
            arena.engine.query(f"copy bench.{table} to '{folder}/{table}.parquet'")
        script = Path(__file__).with_name("dlt_merge.py")
        output = subprocess.run([python, script, folder, str(REPEATS)], check=True, stdout=subprocess.PIPE).stdout
        # dlt's merge has no way to remove absent keys.
        loaded = f"select * replace (updated_at at time zone 'UTC' as updated_at) from '{folder}/result.parquet'"
        arena.create("dlt", f"select {COLUMNS} from ({loaded}) semi join bench.batch using (shop, order_id)")
    arena.assert_equal(["ours", "dlt"])
    return round(float(statistics.median(json.loads(output))), 4)


def trickle(arena: Arena, orders: Orders) -> Figures:
    stock = ["merge"] if orders.engine == "trino" else list(STOCK)
    contest = Contest(arena, ["ours", *stock], orders.stored(), orders.trickle(orders.rows // 100), is_extract=False)
    figures = compete(contest, repeats=SHORT_REPEATS)
    if orders.engine == "trino":
        return figures
    cold = []
    for model in ["ours", min(STOCK, key=lambda name: figures[name])] * REPEATS:
        contest.reset(model)
        cold.append({f"{'ours' if model == 'ours' else 'stock'}_cold": arena.seconds_in_a_new_process(model)[0]})
    return figures | medians(cold)


def lookback(arena: Arena, orders: Orders) -> Figures:
    contest = Contest(arena, ["ours", *STOCK], orders.stored(), orders.lookback(), is_extract=False)
    return compete(contest, repeats=SHORT_REPEATS)


def first_load(arena: Arena, orders: Orders) -> Figures:
    contest = Contest(arena, ["ours", "table"], Orders(orders.engine, 100).stored(), orders.extract(), is_extract=True)
    rounds = []
    for model in contest.models * REPEATS:
        arena.engine.query(f'drop table bench."{model}"')
        rounds.append({model: arena.seconds(model)})
    arena.assert_equal(contest.models)
    return medians(rounds)


def indexed_insert(arena: Arena, orders: Orders) -> Figures:
    """On a server of its own, whose buffers hold a fraction of the indexes."""
    with tempfile.TemporaryDirectory() as folder, started("postgres", Path(folder), shared_buffers="32MB") as engine:
        cramped = Arena(Path(folder), engine)
        with cramped.cleared():
            figures = _indexed_insert(cramped, orders)
            [(size,)] = engine.query("select pg_indexes_size('bench.ours_rebuild')")
    return figures | {"index_megabytes": round(size / 1e6)}


def _indexed_insert(arena: Arena, orders: Orders) -> Figures:
    indexes = [KEY_INDEX, "create index on {} (customer_id)", "create index on {} (reference)"]
    contenders = ["ours", "ours_rebuild", *STOCK]
    return compete(Contest(arena, contenders, orders.stored(), orders.newcomers(orders.rows), False, indexes=indexes))


def memory_limit(arena: Arena, orders: Orders) -> Figures:
    """A single run: the question is whether it finishes."""
    large = replace(orders, rows=orders.rows * 10)
    contest = Contest(arena, ["ours"], large.stored(), large.extract(), is_extract=True)
    arena.engine.query("set memory_limit = '4GB'")
    figures = medians([contest.play()])
    arena.engine.query("reset memory_limit")
    return figures


def changed_share(arena: Arena, orders: Orders) -> Figures:
    figures: Figures = {}
    for percent in (10, 30):
        label = f"_{percent}"
        figures |= compete(
            Contest(arena, ["ours", "table"], orders.stored(), orders.extract(percent / 100), True, label)
        )
    return figures


EVERYWHERE = (*LOCAL, "trino")
WORKLOADS: dict[Callable[[Arena, Orders], Figures], tuple[str, ...]] = {
    extract: EVERYWHERE,
    trickle: EVERYWHERE,
    lookback: LOCAL,
    first_load: LOCAL,
    indexed_insert: ("postgres",),
    memory_limit: ("duckdb",),
    changed_share: LOCAL,
    proportion.table_size: ("postgres",),
    proportion.scaling: LOCAL,
    proportion.recent_keys: EVERYWHERE,
    proportion.newest_extract: LOCAL,
    proportion.filled_columns: LOCAL,
    proportion.replayed_markers: ("postgres",),
    overhead.tiny_models: LOCAL,
    overhead.first_model: LOCAL,
    overhead.parse: ("duckdb",),
    history: LOCAL,
    long_history: LOCAL,
    stacked: LOCAL,
    withheld: EVERYWHERE,
    many_held: LOCAL,
    follower: LOCAL,
    routes: EVERYWHERE,
}
