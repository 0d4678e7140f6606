"""Turns the latest figures of each workload into the tables and the chart of the manual."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass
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
    "new_keys": "`new_keys`, for half as many rows as the table has",
    "repeats": "Ranking only repeated keys, for a batch of 20%",
    "small": "The savings of a small run, for 100 tiny models",
}
Figures = dict[str, float]
Results = dict[str, dict[str, Figures]]


@dataclass(frozen=True)
class Comparison:
    """`ours` against `theirs`, both named as in the results of the workload."""

    label: str
    workload: str
    ours: str
    theirs: str

    def figures(self, results: Results) -> dict[str, tuple[float, float]]:
        """By engine, for those on which both were measured."""
        found = {}
        for engine in ENGINES:
            figures = results[engine].get(self.workload, {})
            names = [self.theirs] if self.theirs in figures else [self.theirs.replace("stock", name) for name in STOCK]
            theirs = [figures[name] for name in names if name in figures]
            if self.ours in figures and theirs:
                found[engine] = figures[self.ours], min(theirs)
        return found

    def row(self, results: Results, is_cost: bool) -> list[str]:
        cells = dict.fromkeys(ENGINES, "")
        for engine, (ours, theirs) in self.figures(results).items():
            ratio = ours / theirs if is_cost else theirs / ours
            cells[engine] = f"{ratio:.3g}x ({_three_digits(ours)}, {_three_digits(theirs)})"
        return [self.label, *cells.values()]


def _three_digits(figure: float) -> str:
    """Without the exponent that `.3g` gives from a thousand up."""
    return f"{float(f'{figure:.3g}'):g}"


SPEEDS = [
    Comparison("Full extract, against stock", "extract", "ours", "stock"),
    Comparison("Full extract, against a hand-tuned MERGE", "extract", "ours", "hand_tuned"),
    Comparison("Full extract, against dlt", "extract", "ours", "dlt"),
    Comparison("Batch of 1%, against stock", "trickle", "ours", "stock"),
    Comparison("The same, as the first model of a dbt process", "trickle", "ours_cold", "stock_cold"),
    Comparison("Lookback window, against stock", "lookback", "ours", "stock"),
    Comparison("Indexed insert, against stock", "indexed_insert", "ours", "stock"),
    Comparison("The same, with `dedup_rebuild_indexes`", "indexed_insert", "ours_rebuild", "stock"),
    Comparison("History, against `dbt snapshot`", "history", "ours", "snapshotted"),
    Comparison("A follower, against a `table`", "follower", "ours", "table"),
    Comparison("The same, touching the NULL group", "follower", "ours_null", "table"),
    Comparison("The same, idle", "follower", "ours_idle", "table"),
]
COSTS = [
    Comparison("First load, against a `table`", "first_load", "ours", "table"),
    Comparison("100 tiny models, against stock", "tiny_models", "ours", "stock"),
    Comparison("A tiny first model, against stock", "first_model", "ours", "stock"),
    Comparison("Full extract, MB written, against stock", "extract", "ours_megabytes", "stock_megabytes"),
    Comparison("Extract again, MB of WAL, against stock", "extract", "ours_again_megabytes", "stock_again_megabytes"),
    Comparison("Full extract, peak MB of memory, against stock", "extract", "ours_memory", "stock_memory"),
    Comparison("Full extract, against a tenth of the rows", "scaling", "ours", "ours_tenth"),
    Comparison("The same, MB of dbt's own memory", "scaling", "dbt_memory", "dbt_memory_tenth"),
    Comparison("A NULL in 10% of keys, against none", "extract", "ours_null_keys", "ours"),
    Comparison("Full extract with a quarantine, against none", "withheld", "ours_quarantine", "ours"),
    Comparison("Full extract with a grace, against none", "withheld", "ours_grace", "ours"),
    Comparison("A batch beside 100,000 held rows, against 10,000", "many_held", "ours_tenfold", "ours"),
    Comparison("100 filled columns, against none", "filled_columns", "ours_filled", "ours"),
    Comparison("10,000 rows into 10 million, against 1 million", "table_size", "ours_tenfold", "ours"),
    Comparison("Recent keys into 10 million, against 1 million", "recent_keys", "ours_tenfold", "ours"),
    Comparison("The newest of 100 extracts, against one", "newest_extract", "ours_stack", "ours_newest"),
    Comparison("A batch beside 250 versions a key, against 25", "long_history", "ours_tenfold", "ours"),
    Comparison("365 stacked extracts, against 36", "stacked", "ours_365", "ours_36"),
    Comparison("10,000 replayed markers, against 1,000", "replayed_markers", "ours_tenfold", "ours"),
    Comparison("Touching everything, against not following", "follower", "ours_everything", "ours_unfollowed"),
]


def _table(header: list[str], rows: list[list[str]]) -> str:
    head, *body = (f"| {' | '.join(row)} |".replace("  ", " ") for row in [header, *rows])
    return "\n".join([head, "|---" * len(header) + "|", *body])


def comparisons(results: Results) -> str:
    speeds = _table(["Speed; higher is better", *ENGINES.values()], [c.row(results, is_cost=False) for c in SPEEDS])
    costs = _table(["Cost; lower is better", *ENGINES.values()], [c.row(results, is_cost=True) for c in COSTS])
    parse = f"The package adds {results['duckdb']['parse']['added']:.1f} s to a full parse."
    seconds = results["duckdb"]["memory_limit"]["ours"]
    largest = "A full extract of 50 million rows finished on DuckDB with `memory_limit` at 4 GB"
    return f"{speeds}\n\n{costs}\n\n{parse}\n\n{largest}, in {seconds:.0f} s (one run)."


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
    gains = [Comparison(label, "routes", f"ours_{name}", f"ours_detour_{name}") for name, label in ROUTES.items()]
    return _table(["Speed with the route", *ENGINES.values()], [gain.row(results, is_cost=False) for gain in gains])


def headline(results: Results) -> str:
    def against_stock(workload: str) -> dict[str, tuple[float, float]]:
        return Comparison("", workload, "ours", "stock").figures(results)

    def speeds(workload: str) -> str:
        figures = against_stock(workload)
        return ", ".join(f"{theirs / ours:.1f}x on {ENGINES[engine]}" for engine, (ours, theirs) in figures.items())

    labels = {
        "extract": "A full extract with 2% of its rows changed",
        "trickle": "A batch of 1% of the table",
        "lookback": "A lookback window of 5%, mostly unchanged",
    }
    lines = [f"- {label}: {speeds(workload)}." for workload, label in labels.items()]
    waits = {engine: ours - theirs for engine, (ours, theirs) in against_stock("first_model").items()}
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
