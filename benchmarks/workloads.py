"""Each workload returns medians by contender: seconds, unless the name says otherwise."""

import json
import statistics
import subprocess
import tempfile
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from benchmarks.arena import KEY_INDEX, REPEATS, Arena, Contest, Figures, compete, medians
from benchmarks.contenders import STOCK, model_sql
from benchmarks.data import COLUMNS, Orders
from benchmarks.follower import follower
from benchmarks.history import history, stacked
from benchmarks.withheld import withheld
from tools import REPOSITORY
from tools.dbt_project import THRESHOLDS_FROM_META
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
    return figures | ({"dlt": _dlt_seconds(arena)} if orders.engine == "duckdb" else {})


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
    contest = Contest(arena, ["ours", *STOCK], orders.stored(), orders.trickle(orders.rows // 100), is_extract=False)
    figures = compete(contest)
    cold = []
    for model in ["ours", min(STOCK, key=lambda name: figures[name])] * REPEATS:
        contest.reset(model)
        cold.append({f"{'ours' if model == 'ours' else 'stock'}_cold": arena.seconds_in_a_new_process(model)[0]})
    return figures | medians(cold)


def table_size(arena: Arena, orders: Orders) -> Figures:
    sizes = {"": orders, "_tenfold": replace(orders, rows=orders.rows * 10)}
    contests = [
        Contest(arena, ["ours"], size.stored(), size.trickle(orders.rows // 100), False, label)
        for label, size in sizes.items()
    ]
    return compete(*contests)


def first_load(arena: Arena, orders: Orders) -> Figures:
    contest = Contest(arena, ["ours", "table"], Orders(orders.engine, 100).stored(), orders.extract(), is_extract=True)
    rounds = []
    for model in contest.models * REPEATS:
        arena.engine.query(f'drop table bench."{model}"')
        rounds.append({model: arena.seconds(model)})
    arena.assert_equal(contest.models)
    return medians(rounds)


def indexed_insert(arena: Arena, orders: Orders) -> Figures:
    indexes = [KEY_INDEX, "create index on {} (customer_id)", "create index on {} (reference)"]
    contenders = ["ours", "ours_rebuild", *STOCK]
    return compete(Contest(arena, contenders, orders.stored(), orders.newcomers(orders.rows), False, indexes=indexes))


def _hundred_each(arena: Arena, engine: str, contenders: list[str], detour: dict[str, float] | None = None) -> Figures:
    """The sum of each contender's tiny models. dbt runs them in the order of their names, and so in turns."""
    tiny = Orders(engine, 100)
    arena.create("stored", tiny.stored())
    arena.create("batch", tiny.trickle(10))
    models = {contender: [f"tiny_{number:02}_{contender}" for number in range(100)] for contender in contenders}
    for contender, names in models.items():
        for name in names:
            arena.write(f"models/tiny/{name}.sql", model_sql(contender, False, detour))
    arena.run("-s", "tiny", batch="stored")
    rounds = []
    for turn in range(REPEATS):
        arena.engine.query(f"update bench.batch set weight = {turn}")
        nodes = arena.run("-s", "tiny").nodes
        rounds += [{contender: sum(nodes[name].execution_time for name in models[contender])} for contender in models]
    arena.assert_equal([names[-1] for names in models.values()])
    return medians(rounds)


def tiny_models(arena: Arena, orders: Orders) -> Figures:
    return _hundred_each(arena, orders.engine, ["ours", *STOCK])


def scaling(arena: Arena, orders: Orders) -> Figures:
    sizes = {"_tenth": replace(orders, rows=orders.rows // 10), "": orders}
    contests = [Contest(arena, ["ours"], size.stored(), size.extract(), True, label) for label, size in sizes.items()]
    figures = compete(*contests)
    if orders.engine == "postgres":  # DuckDB's own memory is inside dbt's process.
        for contest in contests:
            contest.reset(contest.models[0])
            figures[f"dbt_memory{contest.label}"] = round(
                arena.seconds_in_a_new_process(contest.models[0], batch=f"batch{contest.label}")[1]
            )
    return figures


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


def _require_two_routes(arena: Arena, models: list[str]) -> None:
    taken = {model: arena.routes[model] for model in models}
    if len(set(taken.values())) == 1:
        raise SystemExit(f"Both contenders took one route: {taken}")


def routes(arena: Arena, orders: Orders) -> Figures:
    """Each route on a batch that takes it, against thresholds that close it."""
    never = 10**12
    cases: dict[str, tuple[tuple[str, ...], str, bool, dict[str, float]]] = {
        "sift": (LOCAL, orders.extract(), True, {"sift_from_rows": never}),
        "lookback": (LOCAL, orders.lookback(0.9), False, {"sift_from_rows": never}),
        "probe": (("postgres",), orders.trickle(orders.rows // 100), False, {"probe_up_to_share": -1}),
        "new_keys": (LOCAL, orders.newcomers(orders.rows // 2), False, {"new_keys_from_rows": never}),
        "repeats": (LOCAL, orders.trickle(orders.rows // 5), False, {"rank_repeats_from_rows": never}),
        "stream": (("trino",), orders.extract(), True, {"stream_from_rows": never}),
    }
    arena.write("macros/thresholds.sql", THRESHOLDS_FROM_META)
    figures: Figures = {}
    for name, (engines, batch, is_extract, detour) in cases.items():
        if orders.engine in engines:
            contenders = ["ours", "ours_detour"]
            contest = Contest(arena, contenders, orders.stored(), batch, is_extract, f"_{name}", detour=detour)
            figures |= compete(contest)
            _require_two_routes(arena, contest.models)
    if orders.engine in LOCAL:
        small = _hundred_each(arena, orders.engine, ["ours", "ours_detour"], {"small_run_below_rows": 0})
        figures |= {f"{contender}_small": seconds for contender, seconds in small.items()}
        _require_two_routes(arena, [f"tiny_00_{contender}" for contender in small])
    arena.write("macros/thresholds.sql", "")
    return figures


LOCAL = ("duckdb", "postgres")
WORKLOADS: dict[Callable[[Arena, Orders], Figures], tuple[str, ...]] = {
    extract: (*LOCAL, "trino"),
    trickle: LOCAL,
    table_size: ("postgres",),
    first_load: LOCAL,
    indexed_insert: ("postgres",),
    tiny_models: LOCAL,
    scaling: LOCAL,
    memory_limit: ("duckdb",),
    changed_share: LOCAL,
    history: LOCAL,
    stacked: LOCAL,
    withheld: (*LOCAL, "trino"),
    follower: LOCAL,
    routes: (*LOCAL, "trino"),
}
