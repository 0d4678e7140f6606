"""What a quarantine and a grace add to the full extract, on a night when both already hold something."""

from benchmarks.arena import REPEATS, SHORT_REPEATS, Arena, Contest, Figures, medians
from benchmarks.contenders import model_sql
from benchmarks.data import COLUMNS, LOT, Orders

IS_BAD = "customer_id % 2000 = 7"
OPTIONS = {
    "ours": {},
    "ours_quarantine": {"dedup_quarantine_when": {"odd_customer": IS_BAD}},
    "ours_grace": {"dedup_absence_grace_hours": 0.00001},
}
# Trino's first rounds are slow and its runs vary by more than the difference that is measured here.
TRINO_REPEATS = 7


def withheld(arena: Arena, orders: Orders) -> Figures:
    contest = Contest(arena, list(OPTIONS), orders.stored(), orders.extract(), is_extract=True)
    # Half of the keys that this lacks come back in the extract, and half of those that the extract lacks are here.
    arena.create("night_before", orders.stored(where=f"{LOT} not between 9925 and 9974"))
    for model, meta in OPTIONS.items():
        arena.write(f"models/{model}.sql", model_sql(model, is_extract=True, meta=meta))
    repeats = TRINO_REPEATS if arena.engine.name == "trino" else REPEATS
    rounds = []
    for model in list(OPTIONS) * repeats:
        contest.reset(model)
        arena.run("-s", model, batch="night_before" if model == "ours_grace" else "stored")
        count = {"ours_quarantine": "quarantined", "ours_grace": "missing"}.get(model, "deleted")
        rounds.append({model: arena.seconds(model, expected={count, "deleted"})})
    arena.run("-s", "ours_grace")
    arena.assert_equal(["ours", "ours_grace"])
    for model in OPTIONS:
        arena.create(f"good_{model}", f"select * from bench.{model} where not ({IS_BAD})")
    arena.assert_equal([f"good_{model}" for model in OPTIONS])
    return medians(rounds)


def many_held(arena: Arena, orders: Orders) -> Figures:
    """Batches of 1,000 rows, of which 10 are held, beside 10,000 and 100,000 rows that were held before."""
    sizes = {"ours": 10_000, "ours_tenfold": 100_000}
    meta = {
        "dedup_quarantine_when": {"odd_customer": "customer_id < 0"},
        "dedup_limits": {"quarantined": {"max": 100_000}},
        "dedup_change_log_runs": 5,
    }
    for model, size in sizes.items():
        arena.write(f"models/{model}.sql", model_sql(model, is_extract=False, meta=meta))
        arena.create("batch", _spoiled(Orders(orders.engine, 200_000).stored(), f"order_id < {size // 4}"))
        arena.run("-s", model)
    if orders.engine == "postgres":
        arena.engine.query("vacuum analyze")
    rounds = []
    for turn in range(SHORT_REPEATS + 1):
        newcomers = Orders(orders.engine, 200_000 + 1000 * turn).newcomers(1000)
        arena.create("batch", _spoiled(newcomers, "shop = 0 and order_id % 25 = 0"))
        rounds.append({model: arena.seconds(model, expected={"inserted", "quarantined"}) for model in sizes})
    [(stored,)] = arena.engine.query("select count(*) from bench.ours_tenfold__dedup_held")
    return medians(rounds[1:]) | {"ours_tenfold_rows": stored}


def _spoiled(select: str, condition: str) -> str:
    columns = COLUMNS.replace("customer_id", f"case when {condition} then -1 else customer_id end as customer_id")
    return f"select {columns} from ({select}) as orders"
