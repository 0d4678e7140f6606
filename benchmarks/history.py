"""The workloads of dedup_history."""

from benchmarks.arena import REPEATS, Arena, Figures, medians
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
