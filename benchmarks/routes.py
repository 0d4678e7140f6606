"""What each route of core/plan/route.sql gains."""

from dataclasses import dataclass

from benchmarks.arena import REPEATS, SHORT_REPEATS, Arena, Contest, Figures, compete
from benchmarks.data import Orders
from benchmarks.overhead import hundred_each
from benchmarks.servers import LOCAL
from tools.dbt_project import THRESHOLDS_FROM_META

NEVER = 10**12


@dataclass(frozen=True)
class Case:
    """A batch that takes a route, and the thresholds that close it."""

    engines: tuple[str, ...]
    batch: str
    detour: dict[str, float]
    is_extract: bool = False
    repeats: int = REPEATS


def _cases(orders: Orders) -> dict[str, Case]:
    trickle = orders.trickle(orders.rows // 100)
    return {
        "sift": Case(LOCAL, orders.extract(), {"sift_from_rows": NEVER}, is_extract=True),
        "resent": Case(LOCAL, orders.resent(0.9), {"sift_from_rows": NEVER}),
        "probe": Case(("postgres",), trickle, {"probe_up_to_share": -1}, repeats=SHORT_REPEATS),
        "skim": Case(("duckdb",), trickle, {"skim_up_to_share": -1}, repeats=SHORT_REPEATS),
        "new_keys": Case(LOCAL, orders.newcomers(orders.rows // 2), {"new_keys_from_rows": NEVER}),
        "repeats": Case(LOCAL, orders.trickle(orders.rows // 5), {"rank_repeats_from_rows": NEVER}),
        "stream": Case(("trino",), orders.extract(), {"stream_from_rows": NEVER}, is_extract=True),
    }


def _require_two_routes(arena: Arena, models: list[str]) -> None:
    taken = {model: arena.routes[model] for model in models}
    if len(set(taken.values())) == 1:
        raise SystemExit(f"Both contenders took one route: {taken}")


def routes(arena: Arena, orders: Orders) -> Figures:
    arena.write("macros/thresholds.sql", THRESHOLDS_FROM_META)
    figures: Figures = {}
    for name, case in _cases(orders).items():
        if orders.engine in case.engines:
            contest = Contest(
                arena,
                ["ours", "ours_detour"],
                orders.stored(),
                case.batch,
                case.is_extract,
                f"_{name}",
                detour=case.detour,
            )
            figures |= compete(contest, repeats=case.repeats)
            _require_two_routes(arena, contest.models)
    if orders.engine in LOCAL:
        small = hundred_each(arena, orders.engine, ["ours", "ours_detour"], {"small_run_below_rows": 0})
        figures |= {f"{contender}_small": seconds for contender, seconds in small.items()}
        _require_two_routes(arena, [f"tiny_00_{contender}" for contender in small])
    arena.write("macros/thresholds.sql", "")
    return figures
