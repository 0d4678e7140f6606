"""Turns the latest figures of each workload into the tables and the chart of the manual."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from operator import sub
from pathlib import Path

from benchmarks.chart import bar_chart
from benchmarks.contenders import STOCK
from tools import REPOSITORY

RESULTS = REPOSITORY / "benchmarks" / "results.json"
ENGINES = {"duckdb": "DuckDB", "postgres": "PostgreSQL", "trino": "Trino"}
CONTENDERS = {
    "ours": "dedup_merge",
    "merge": "dbt merge",
    "delete_insert": "dbt delete+insert",
    "hand_tuned": "hand-tuned MERGE",
    "table": "table rebuild",
    "dlt": "dlt merge",
}
ROUTES = {
    "sift": "`sift`, for a full extract",
    "resent": "`sift`, for 90% of the table again",
    "stream": "`stream`, for a full extract",
    "probe": "`probe`, for a batch of 1%",
    "skim": "`skim`, for a batch of 1%",
    "gather": "`gather`, for a batch of 1% with a change log",
    "new_keys": "`new_keys`, for half as many rows as the table has",
    "repeats": "Ranking only repeated keys, for a batch of 20%",
    "small": "The savings of a small run, for 100 tiny models",
}
PARSE_SECONDS = 2
Figures = dict[str, float]
Results = dict[str, dict[str, Figures]]


@dataclass(frozen=True)
class Comparison:
    """`ours` against `theirs`. Targets are least speed-ups or, with `is_cost`, greatest ratios of ours to theirs."""

    label: str
    workload: str
    ours: str
    theirs: str
    targets: dict[str, float | None]
    is_cost: bool = False
    unit: str = "s"

    def figures(self, results: Results, engine: str) -> tuple[float, float]:
        figures = results[engine][self.workload]
        names = [self.theirs] if self.theirs in figures else [self.theirs.replace("stock", name) for name in STOCK]
        return figures[self.ours], min(figures[name] for name in names if name in figures)

    def row(self, results: Results, engine: str) -> list[str]:
        ours, theirs = self.figures(results, engine)
        ratio, target = ours / theirs if self.is_cost else theirs / ours, self.targets[engine]
        verdict = ""
        if target:
            is_met = ratio <= target if self.is_cost else ratio >= target
            verdict = f"{'at most' if self.is_cost else 'at least'} {target:g}: {_verdict(is_met)}"
        kind = "the speed" if not self.is_cost else "the time" if self.unit == "s" else "as much"
        shown = [f"{_three_digits(figure)} {self.unit}" for figure in (ours, theirs)]
        return [self.label, ENGINES[engine], *shown, f"{ratio:.3g}x {kind}", verdict]


def _three_digits(figure: float) -> str:
    """Without the exponent that `.3g` gives from a thousand up."""
    rounded = float(f"{figure:.3g}")
    return f"{rounded:,g}"


def _verdict(is_met: bool) -> str:
    return "met" if is_met else "**missed**"


def _both(target: float | None) -> dict[str, float | None]:
    return {"duckdb": target, "postgres": target}


def _all(target: float) -> dict[str, float | None]:
    return dict.fromkeys(ENGINES, target)


COMPARISONS = [
    Comparison("Full extract, against stock", "extract", "ours", "stock", {"duckdb": 1.6, "postgres": 3, "trino": 1.6}),
    Comparison("Full extract, against a hand-tuned MERGE", "extract", "ours", "hand_tuned", _both(1)),
    Comparison("Full extract, against dlt", "extract", "ours", "dlt", {"duckdb": None}),
    Comparison(
        "Full extract, bytes written, against stock",
        "extract",
        "ours_megabytes",
        "stock_megabytes",
        {"trino": 0.1},
        True,
        "MB",
    ),
    Comparison(
        "The same extract again, WAL, against stock",
        "extract",
        "ours_again_megabytes",
        "stock_again_megabytes",
        {"postgres": 0.01},
        True,
        "MB",
    ),
    Comparison(
        "A NULL in 10% of keys, against none", "extract", "ours_null_keys", "ours", {**_both(1.3), "trino": 1.5}, True
    ),
    Comparison(
        "Full extract, peak memory, against stock",
        "extract",
        "ours_memory",
        "stock_memory",
        {"duckdb": None},
        True,
        "MB",
    ),
    Comparison(
        "Batch of 1%, against stock", "trickle", "ours", "stock", {"duckdb": 0.5, "postgres": 0.8, "trino": None}
    ),
    Comparison("Batch of 1%, as the first model of a dbt process", "trickle", "ours_cold", "stock_cold", _both(None)),
    Comparison("Lookback window, against stock", "lookback", "ours", "stock", {"duckdb": 1, "postgres": 1.5}),
    Comparison(
        "10,000 rows into 10 million, against 1 million", "table_size", "ours_tenfold", "ours", {"postgres": 1.5}, True
    ),
    Comparison(
        "Recent keys into 10 million, against 1 million", "recent_keys", "ours_tenfold", "ours", _all(1.5), True
    ),
    Comparison(
        "The newest of 100 extracts, against a source of one",
        "newest_extract",
        "ours_stack",
        "ours_newest",
        _both(1.5),
        True,
    ),
    Comparison("100 filled columns, against none", "filled_columns", "ours_filled", "ours", _both(4), True),
    Comparison(
        "10,000 replayed markers, against 1,000", "replayed_markers", "ours_tenfold", "ours", {"postgres": 5}, True
    ),
    Comparison("First load, against a `table`", "first_load", "ours", "table", _both(1.2), True),
    Comparison("Indexed insert, against stock", "indexed_insert", "ours", "stock", {"postgres": 1}),
    Comparison(
        "Indexed insert with `dedup_rebuild_indexes`", "indexed_insert", "ours_rebuild", "stock", {"postgres": 2}
    ),
    Comparison("Full extract with history, against `dbt snapshot`", "history", "ours", "snapshotted", _both(1.5)),
    Comparison("365 stacked extracts, against 36", "stacked", "ours_365", "ours_36", _both(12), True),
    Comparison("Full extract with a quarantine, against none", "withheld", "ours_quarantine", "ours", _all(1.2), True),
    Comparison("Full extract with a grace, against none", "withheld", "ours_grace", "ours", _all(1.2), True),
    Comparison("A follower, against a rebuild", "follower", "ours", "table", {"duckdb": None, "postgres": 5}),
    Comparison(
        "A follower that touches the NULL group, against a rebuild", "follower", "ours_null", "table", _both(None)
    ),
    Comparison(
        "A follower that touches everything, against not following",
        "follower",
        "ours_everything",
        "ours_unfollowed",
        _both(None),
        True,
    ),
    Comparison("An idle follower, against a rebuild", "follower", "ours_idle", "table", _both(None)),
    Comparison("100 tiny models, against stock", "tiny_models", "ours", "stock", _both(1.6), True),
    Comparison("A tiny first model of a dbt process, against stock", "first_model", "ours", "stock", _both(1.75), True),
    Comparison("Full extract, against a tenth of the rows", "scaling", "ours", "ours_tenth", _both(12), True),
    Comparison(
        "dbt's own memory, against a tenth of the rows",
        "scaling",
        "dbt_memory",
        "dbt_memory_tenth",
        {"postgres": 1.05},
        True,
        "MB",
    ),
]


def _table(header: list[str], rows: list[list[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, ["---"] * len(header), *rows])


def comparisons(results: Results) -> str:
    rows = [comparison.row(results, engine) for comparison in COMPARISONS for engine in comparison.targets]
    table = _table(["Workload", "Engine", "dedup_merge", "The other", "Ratio", "Target"], rows)
    seconds = results["duckdb"]["memory_limit"]["ours"]
    largest = "A full extract of 50 million rows finished on DuckDB with `memory_limit` at 4 GB"
    added = results["duckdb"]["parse"]["added"]
    target = f"at most {PARSE_SECONDS} s: {_verdict(added <= PARSE_SECONDS)}"
    parse = f"The package adds {added:.1f} s to a full parse ({target})."
    return f"{table}\n\n{parse}\n\n{largest}, in {seconds:.0f} s (one run)."


def rebuild(results: Results) -> str:
    rows = []
    for engine in ("duckdb", "postgres"):
        extract, shares = results[engine]["extract"], results[engine]["changed_share"]
        ratios = [extract["ours"] / extract["table"], *(shares[f"ours_{n}"] / shares[f"table_{n}"] for n in (10, 30))]
        rows.append([ENGINES[engine], *(f"{ratio:.2f}x" for ratio in ratios), _break_even([2, 10, 30], ratios)])
    return _table(["Time against a `table` rebuild", "2% changed", "10%", "30%", "A rebuild is cheaper"], rows)


def _break_even(percents: list[int], ratios: list[float]) -> str:
    if ratios[0] >= 1:
        return f"already at {percents[0]}%"
    for low, high, below, above in zip(percents, percents[1:], ratios, ratios[1:], strict=False):
        if above >= 1:
            return f"above about {low + (high - low) * (1 - below) / (above - below):.0f}% (interpolated)"
    return f"only above {percents[-1]}%"


def routes(results: Results) -> str:
    rows = []
    for name, label in ROUTES.items():
        for engine, shown in ENGINES.items():
            figures = results[engine]["routes"]
            if f"ours_{name}" in figures:
                ours, detour = figures[f"ours_{name}"], figures[f"ours_detour_{name}"]
                rows.append([label, shown, f"{ours:.3g} s", f"{detour:.3g} s", f"{detour / ours:.2f}x"])
    return _table(["Route", "Engine", "With it", "Without it", "Speed"], rows)


def headline(results: Results) -> str:
    def speeds(workload: str) -> str:
        [comparison] = [c for c in COMPARISONS if (c.workload, c.ours, c.theirs) == (workload, "ours", "stock")]
        figures = {engine: comparison.figures(results, engine) for engine in comparison.targets}
        return ", ".join(f"{theirs / ours:.1f}x on {ENGINES[engine]}" for engine, (ours, theirs) in figures.items())

    labels = {
        "extract": "A full extract with 2% of its rows changed",
        "trickle": "A batch of 1% of the table",
        "lookback": "A lookback window of 5%, mostly unchanged",
    }
    lines = [f"- {label}: {speeds(workload)}." for workload, label in labels.items()]
    [first_model] = [comparison for comparison in COMPARISONS if comparison.workload == "first_model"]
    waits = {engine: sub(*first_model.figures(results, engine)) for engine in first_model.targets}
    longer = ", ".join(f"{seconds:.1f} s on {ENGINES[engine]}" for engine, seconds in waits.items())
    return "\n".join([*lines, f"- The first model of each dbt process takes longer than stock's by {longer}."])


SECTIONS: list[tuple[Path, Callable[[Results], str]]] = [
    (REPOSITORY / "docs" / "performance.md", comparisons),
    (REPOSITORY / "docs" / "performance.md", rebuild),
    (REPOSITORY / "docs" / "performance.md", routes),
    (REPOSITORY / "README.md", headline),
]


def record(engine: str, workload: str, figures: Figures) -> None:
    results = json.loads(RESULTS.read_text()) if RESULTS.exists() else {}
    results.setdefault(engine, {})[workload] = figures
    RESULTS.write_text(json.dumps(results, indent=2) + "\n")


def publish() -> None:
    results = json.loads(RESULTS.read_text())
    for page, section in SECTIONS:
        name = section.__name__
        before, _, after = re.split(rf"<!-- /?{name} -->", page.read_text())
        page.write_text(f"{before}<!-- {name} -->\n{section(results)}\n<!-- /{name} -->{after}")
    groups = {
        label: {
            shown: results[engine]["extract"][name]
            for name, shown in CONTENDERS.items()
            if name in results[engine]["extract"]
        }
        for engine, label in ENGINES.items()
    }
    (REPOSITORY / "docs" / "performance.svg").write_text(
        bar_chart("Seconds for a full extract; shorter is better", groups)
    )
