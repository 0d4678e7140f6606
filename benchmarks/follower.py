"""An aggregate that follows a large table in which a few rows change, against rebuilding it."""

from dataclasses import replace

from benchmarks.arena import Arena, Figures, medians
from benchmarks.contenders import model_sql
from benchmarks.data import Orders

ROWS = {"duckdb": 4 / 5, "postgres": 4}  # Of the engine's usual size, so 4 million on both.
CHANGED = 400
ROUNDS = 9
AGGREGATE = """
select customer_id, count(*) as orders, sum(amount) as revenue, max(updated_at) as updated_at
from {{{{ ref('ours_orders') }}}}
{where}
group by customer_id
"""
FOLLOWING = {"dedup_on_absence": "delete", "dedup_follow": {"ours_orders": "customer_id"}}


def _write_models(arena: Arena) -> None:
    indexes = [{"columns": ["customer_id"]}] if arena.engine.name == "postgres" else []
    upstream = model_sql("ours_orders", is_extract=False, meta={"dedup_change_log_runs": ROUNDS + 2}, indexes=indexes)
    arena.write("models/ours_orders.sql", upstream)
    config = f"{{{{ config(materialized='dedup_merge', unique_key='customer_id', meta={FOLLOWING!r}) }}}}"
    arena.write("models/ours.sql", config + AGGREGATE.format(where="where {{ dedup_merge.touched('customer_id') }}"))
    key_index = [{**index, "unique": True} for index in indexes]
    rebuilt = f"{{{{ config(materialized='table', indexes={key_index!r}) }}}}"
    arena.write("models/table.sql", rebuilt + AGGREGATE.format(where=""))


def follower(arena: Arena, orders: Orders) -> Figures:
    orders = replace(orders, rows=round(orders.rows * ROWS[orders.engine]))
    _write_models(arena)
    arena.create("batch", orders.stored())
    arena.run()
    if orders.engine == "postgres":
        arena.engine.query("vacuum analyze bench.ours_orders")
    rounds = []
    for number in range(ROUNDS + 1):
        arena.create("batch", orders.revised(CHANGED, number))
        if arena.run("-s", "ours_orders").counts("ours_orders") != {"updated": CHANGED}:
            raise SystemExit(f"The upstream did not change in {CHANGED} rows.")
        figures = {"ours": arena.seconds("ours"), "table": arena.seconds("table"), "ours_idle": arena.seconds("ours")}
        rounds.append(figures)
    for one, other in (("ours", "table"), ("table", "ours")):
        if arena.engine.query(f'select * from bench."{one}" except all select * from bench."{other}" limit 1'):
            raise SystemExit("The follower differs from the rebuild.")
    return medians(rounds[1:])  # The first compiles the macros of a run that is no first load.
