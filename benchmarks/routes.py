"""What each route of steps/route.sql gains."""

from benchmarks.arena import Arena, Contest, Figures, compete
from benchmarks.data import Orders
from benchmarks.overhead import hundred_each
from benchmarks.servers import LOCAL
from tools.dbt_project import THRESHOLDS_FROM_META


def _require_two_routes(arena: Arena, models: list[str]) -> None:
    taken = {model: arena.routes[model] for model in models}
    if len(set(taken.values())) == 1:
        raise SystemExit(f"Both contenders took one route: {taken}")


def routes(arena: Arena, orders: Orders) -> Figures:
    """Each route on a batch that takes it, against thresholds that close it."""
    never = 10**12
    cases: dict[str, tuple[tuple[str, ...], str, bool, dict[str, float]]] = {
        "sift": (LOCAL, orders.extract(), True, {"sift_from_rows": never}),
        "resent": (LOCAL, orders.resent(0.9), False, {"sift_from_rows": never}),
        "probe": (("postgres",), orders.trickle(orders.rows // 100), False, {"probe_up_to_share": -1}),
        "skim": (("duckdb",), orders.trickle(orders.rows // 100), False, {"gather_up_to_share": -1}),
        "gather": (("duckdb",), orders.lookback(), False, {"gather_up_to_share": -1}),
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
        small = hundred_each(arena, orders.engine, ["ours", "ours_detour"], {"small_run_below_rows": 0})
        figures |= {f"{contender}_small": seconds for contender, seconds in small.items()}
        _require_two_routes(arena, [f"tiny_00_{contender}" for contender in small])
    arena.write("macros/thresholds.sql", "")
    return figures
