"""The workloads of dedup_history."""

from benchmarks.arena import REPEATS, SHORT_REPEATS, Arena, Figures, medians
from benchmarks.contenders import DEDUPLICATED, model_sql
from benchmarks.data import COLUMNS, KEY, Orders

SNAPSHOT = f"""
{{% snapshot snapshotted %}}
{{{{ config(unique_key={list(KEY)}, strategy='timestamp', updated_at='updated_at', hard_deletes='invalidate') }}}}
{DEDUPLICATED}
{{% endsnapshot %}}
"""
NIGHTLY = {
    "dedup_recency": None,
    "dedup_extracted_at": "night",
    "dedup_batch_only_columns": "night",
    "dedup_history": True,
}


def _drop_tables_of(arena: Arena, model: str) -> None:
    for table in _tables_of(arena, model):
        arena.engine.query(f"drop table bench.{table}")


def _tables_of(arena: Arena, model: str) -> list[str]:
    names = arena.engine.query("select table_name from information_schema.tables where table_schema = 'bench'")
    return [name for (name,) in names if name.partition("__")[0] == model]


def history(arena: Arena, orders: Orders) -> Figures:
    """Each contender builds its own table from the stored rows, untimed, and then takes the extract."""
    arena.create("stored", orders.stored())
    arena.create("batch", orders.extract())
    arena.write("models/ours.sql", model_sql("ours", is_extract=True, meta={"dedup_history": True}))
    arena.write("snapshots/snapshotted.sql", SNAPSHOT)
    rounds = []
    for name, command in [("ours", "run"), ("snapshotted", "snapshot")] * REPEATS:
        _drop_tables_of(arena, name)
        arena.run("-s", name, command=command, batch="stored")
        for table in _tables_of(arena, name) if orders.engine == "postgres" else []:
            arena.engine.query(f"vacuum analyze bench.{table}")
        rounds.append({name: float(arena.run("-s", name, command=command).nodes[name].execution_time)})
    arena.write("models/open_intervals.sql", _open_rows("{{ dedup_merge.history(ref('ours')) }}", "_valid_to"))
    arena.write("models/open_rows.sql", _open_rows("{{ ref('snapshotted') }}", "dbt_valid_to"))
    arena.run("-s", "open_intervals", "open_rows")
    arena.assert_equal(["ours", "open_intervals", "open_rows"])
    return medians(rounds)


def _open_rows(relation: str, end: str) -> str:
    return f"select {COLUMNS} from {relation} where {end} is null"


def long_history(arena: Arena, orders: Orders) -> Figures:
    """The same batches of 2,000 rows, a tenth of them late, where each key has 25 versions and where it has 250."""

    def versions(count: int, minutes: str) -> str:
        time = f"timestamp '2020-01-01' + interval '1 minute' * ({minutes})"
        row = (
            f"1 as shop, n % 2000 as order_id, n as amount, md5(cast({time} as varchar)) as note, {time} as updated_at"
        )
        return f"select {row} from generate_series(0, {count * 2000 - 1}) as numbers (n)"

    sizes = {"ours": 25, "ours_tenfold": 250}
    for model, size in sizes.items():
        arena.write(f"models/{model}.sql", model_sql(model, is_extract=False, meta={"dedup_history": True}))
        arena.create("batch", versions(size, "-10 * floor(n / 2000)"))
        arena.run("-s", model)
    if orders.engine == "postgres":
        arena.engine.query("vacuum analyze")
    rounds = []
    for turn in range(1, SHORT_REPEATS + 2):
        arena.create("batch", versions(1, f"case when n % 10 = 0 then -{turn} else {turn} end"))
        rounds.append({model: arena.seconds(model, expected={"updated", "stale"}) for model in sizes})
    return medians(rounds[1:])


def stacked(arena: Arena, orders: Orders) -> Figures:
    """A first load of many nightly files, each with a hundredth of the usual rows."""
    file = Orders(orders.engine, orders.rows // 100)
    arena.write("models/ours.sql", model_sql("ours", is_extract=True, meta=NIGHTLY))
    for nights in (2, 36, 365):
        arena.create(f"nights_{nights}", file.nightly(nights))
    arena.run("-s", "ours", batch="nights_2")  # Compiles the macros.
    rounds = []
    for nights in (36, 365) * REPEATS:
        _drop_tables_of(arena, "ours")
        rounds.append({f"ours_{nights}": arena.seconds("ours", batch=f"nights_{nights}")})
        [(dates,)] = arena.engine.query("select count(distinct _dedup_happened_at) from bench.ours__dedup_history")
        if dates != nights:
            raise SystemExit(f"The history of {nights} extracts has {dates} dates.")
    return medians(rounds)
