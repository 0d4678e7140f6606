"""An aggregate that follows a large table in which a few rows change, against rebuilding it."""

from dataclasses import replace

from benchmarks.arena import Arena, Figures, medians
from benchmarks.contenders import model_sql
from benchmarks.data import KEY, VALUES, Orders

ROWS = {"duckdb": 4 / 5, "postgres": 4}  # Of the engine's usual size, so 4 million on both.
CHANGED = 400
ROUNDS = 9
AGGREGATE = """
select customer_id, count(*) as orders, sum(amount) as revenue, max(updated_at) as updated_at
from {{ ref('ours_orders') }}
group by customer_id
"""
EXTRACT = {"dedup_on_absence": "delete", "dedup_on_null_key": "allow"}
FOLLOWING = {**EXTRACT, "dedup_follow": {"ours_orders": "customer_id"}}
# No turn of `Orders.revised` changes these 40 orders, which have no customer.
ANONYMOUS = "shop = 3 and order_id % 25000 = 24"
ONE_ANONYMOUS = "shop = 3 and order_id = 24"


def _write_models(arena: Arena) -> None:
    indexes = [{"columns": ["customer_id"]}] if arena.engine.name == "postgres" else []
    upstream = model_sql("ours_orders", is_extract=False, meta={"dedup_change_log_runs": ROUNDS + 2}, indexes=indexes)
    arena.write("models/ours_orders.sql", upstream)
    for name, meta in (("ours", FOLLOWING), ("ours_unfollowed", EXTRACT)):
        config = f"{{{{ config(materialized='dedup_merge', unique_key='customer_id', meta={meta!r}) }}}}"
        arena.write(f"models/{name}.sql", config + AGGREGATE)
    key_index = [{**index, "unique": True} for index in indexes]
    arena.write("models/table.sql", f"{{{{ config(materialized='table', indexes={key_index!r}) }}}}" + AGGREGATE)


def _seconds_after(arena: Arena, batch: str, rereads: bool = False) -> float:
    """The follower's time after its upstream has taken this batch."""
    arena.create("batch", batch)
    if arena.run("-s", "ours_orders").counts("ours_orders") != {"updated": CHANGED}:
        raise SystemExit(f"The upstream did not change in {CHANGED} rows.")
    invocation = arena.run("-s", "ours", dedup_reread=["ours"] * rereads)
    if ("everything is touched" in invocation.output) != rereads:
        raise SystemExit(f"The follower took another way than was meant: {invocation.output}")
    return float(invocation.nodes["ours"].execution_time)


def _with_an_anonymous_order(orders: Orders, turn: int) -> str:
    revised = {
        "updated_at": "cast(updated_at + interval '1 day' as timestamp(6))",
        "amount": "cast(amount + 1 as decimal(12, 2))",
    }
    items = ", ".join(f"{revised.get(name, name)} as {name}" for name in KEY + VALUES)
    others = f"select * from ({orders.revised(CHANGED, turn)}) as revised limit {CHANGED - 1}"
    return f"({others}) union all select {items} from bench.ours_orders where {ONE_ANONYMOUS}"


def follower(arena: Arena, orders: Orders) -> Figures:
    orders = replace(orders, rows=round(orders.rows * ROWS[orders.engine]))
    _write_models(arena)
    arena.create("batch", orders.stored())
    arena.engine.query(f"update bench.batch set customer_id = null where {ANONYMOUS}")
    arena.run()
    if orders.engine == "postgres":
        arena.engine.query("vacuum analyze bench.ours_orders")
    rounds = []
    for turn in range(0, 3 * (ROUNDS + 1), 3):
        figures = {"ours": _seconds_after(arena, orders.revised(CHANGED, turn))}
        figures |= {"table": arena.seconds("table"), "ours_idle": arena.seconds("ours")}
        figures["ours_null"] = _seconds_after(arena, _with_an_anonymous_order(orders, turn + 1))
        figures["ours_everything"] = _seconds_after(arena, orders.revised(CHANGED, turn + 2), rereads=True)
        rounds.append(figures | {"ours_unfollowed": arena.seconds("ours_unfollowed")})
    _seconds_after(arena, _with_an_anonymous_order(orders, 3 * (ROUNDS + 1)))
    arena.run("-s", "table")
    for one, other in (("ours", "table"), ("table", "ours")):
        if arena.engine.query(f'select * from bench."{one}" except all select * from bench."{other}" limit 1'):
            raise SystemExit("The follower differs from the rebuild.")
    return medians(rounds[1:])  # The first compiles the macros of a run that is no first load.
