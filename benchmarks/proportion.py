"""Workloads that hold the job fixed, or grow it by a known factor, while something around it grows."""

from dataclasses import replace

from benchmarks.arena import KEY_INDEX, REPEATS, SHORT_REPEATS, Arena, Contest, Figures, compete, medians
from benchmarks.contenders import model_sql
from benchmarks.data import Orders

SMALLER_TABLE = {"duckdb": 1 / 5, "postgres": 1, "trino": 1 / 5}  # Of the engine's usual size, so a million on each.


def table_size(arena: Arena, orders: Orders) -> Figures:
    sizes = {"": orders, "_tenfold": replace(orders, rows=orders.rows * 10)}
    contests = [
        Contest(arena, ["ours"], size.stored(), size.trickle(orders.rows // 100), False, label)
        for label, size in sizes.items()
    ]
    return compete(*contests)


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


def recent_keys(arena: Arena, orders: Orders) -> Figures:
    """Batches of the highest keys, into tables that are arranged by `order_id` and differ only in their past."""
    smaller = replace(orders, rows=round(orders.rows * SMALLER_TABLE[orders.engine]))
    sizes = {"ours": smaller, "ours_tenfold": replace(smaller, rows=smaller.rows * 10)}
    for model, size in sizes.items():
        arena.write(f"models/{model}.sql", model_sql(model, is_extract=False))
        _create_by_order_id(arena, model, size, smaller.rows // 10)
    batch_size = smaller.rows // 100
    rounds = []
    for turn in range(SHORT_REPEATS + 1):
        for model, size in sizes.items():
            arena.create("batch", size.recent(batch_size, turn))
            rounds.append({model: arena.seconds(model, expected={"updated", "inserted"})})
    return medians(rounds[len(sizes) :])  # The first run takes the table over, and searches all of it.


def _create_by_order_id(arena: Arena, table: str, orders: Orders, rows_per_partition: int) -> None:
    width = rows_per_partition // 4
    if orders.engine == "duckdb":
        statements = [f"create table {{}} as {orders.in_order()}"]
    elif orders.engine == "trino":
        partitioning = f"partitioning = array['truncate(order_id, {width})']"
        statements = [f"create table {{}} with ({partitioning}) as {orders.in_order()}"]
    else:
        arena.create("template", Orders("postgres", 1).stored())
        statements = [
            "create table {} (like bench.template) partition by range (order_id)",
            *(
                f"create table {{0}}_{start} partition of {{0}} for values from ({start}) to ({start + width})"
                for start in range(0, orders.rows // 4 + 2 * width, width)
            ),
            f"insert into {{}} {orders.in_order()}",
            KEY_INDEX,
            "vacuum analyze {}",
        ]
    for statement in statements:
        arena.engine.query(statement.format(f"bench.{table}"))


def newest_extract(arena: Arena, orders: Orders) -> Figures:
    """The last of 100 nightly files after the others, from a source that keeps them all and from one that does not."""
    file = Orders(orders.engine, orders.rows // 20)
    meta = {"dedup_recency": None, "dedup_extracted_at": "night", "dedup_batch_only_columns": "night"}
    model = model_sql("ours", is_extract=True, meta=meta)
    arena.write("models/ours.sql", model + " where {{ dedup_merge.new_since('night') }}")
    arena.create("stack", f"{file.nightly(100)} order by night", ["create index on {} (night)"])
    for table, age in {"newest": 0, "night_before": 1}.items():
        arena.create(table, f"select * from bench.stack where night = (select max(night) - {age} from bench.stack)")
    rounds = []
    for source in ["stack", "newest"] * (REPEATS + 1):
        arena.run("-s", "ours", "--full-refresh", batch="night_before")
        rounds.append({f"ours_{source}": arena.seconds("ours", {"updated", "inserted", "deleted"}, batch=source)})
        arena.assert_equal(["ours", "newest"])
    return medians(rounds[2:])


def filled_columns(arena: Arena, orders: Orders) -> Figures:
    """2,000 rows of 100 columns, two for each key, in which a third of the values are NULL."""
    names = [f"value_{number}" for number in range(100)]
    values = ", ".join(f"nullif((n + {number}) % 3, 0) * n as {name}" for number, name in enumerate(names))
    for model, filled in {"ours": [], "ours_filled": names}.items():
        arena.write(f"models/{model}.sql", model_sql(model, is_extract=False, meta={"dedup_fill_nulls": filled}))
    rounds = []
    for turn in range(SHORT_REPEATS + 2):
        row = f"1 as shop, n % 1000 as order_id, {turn * 2000} + n as updated_at, {values}"
        arena.create("batch", f"select {row} from generate_series(1, 2000) as numbers (n)")
        rounds.append({model: arena.seconds(model, expected={"duplicates"}) for model in ("ours", "ours_filled")})
    return medians(rounds[2:])


def replayed_markers(arena: Arena, orders: Orders) -> Figures:
    """Deletes that were applied before, sent again to a large table."""
    meta = {"dedup_delete_when": "is_gone", "dedup_batch_only_columns": "is_gone"}
    arena.write("models/ours.sql", model_sql("ours", is_extract=False, meta=meta))
    arena.create("stored", f"select *, false as is_gone from ({orders.stored()}) as orders")
    sizes = {"ours": orders.rows // 1000, "ours_tenfold": orders.rows // 100}
    for name, size in sizes.items():
        arena.create(f"markers_{name}", f"select *, true as is_gone from ({orders.revised(size, 3)}) as orders")
    for batch in ("stored", "markers_ours_tenfold"):
        arena.run(batch=batch)
    arena.engine.query("vacuum analyze bench.ours")
    turns = [*sizes] * SHORT_REPEATS
    return medians([{name: arena.seconds("ours", {"stale"}, batch=f"markers_{name}")} for name in turns])
