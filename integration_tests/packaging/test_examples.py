import re
import shlex
import shutil
import subprocess
import sys

import pytest

from harness import Project, assert_says, in_order, not_on_ducklake, not_on_v2, only, thorough, transactional
from tools import REPOSITORY

# A query, and its rows after each day.
RECIPES = {
    "select id, email, biography from customers": [
        [(1, "ann@example.com", "A very long text"), (2, "bob@example.com", "Another long text")],
        [(1, "ann@example.org", "A very long text")],
        [(1, "ann@example.org", "A very long text"), (3, "cy@example.com", None)],
    ],
    "select sku, price from products": [
        [("A", 30), ("B", 25)],
        [("A", 32), ("C", 5)],
        [("A", 32), ("B", 25), ("C", 5)],
    ],
    # Booking 1 leaves the window and stays; booking 2 is cancelled inside it.
    "select booking_id, guests from bookings": [[(1, 2), (2, 4), (3, 1)], [(1, 2), (3, 2)], [(1, 2), (3, 2), (4, 3)]],
    # Two revisions of order 1 come on the second day. On the third, order 2 goes and order 3 loses its last line.
    # The line of order 4 comes a day before the order.
    "select order_id, line_number, quantity from order_lines": [
        [(1, 1, 5), (1, 2, 6), (2, 1, 7)],
        [(1, 1, 9), (2, 1, 7), (3, 1, 4)],
        [(1, 1, 9), (4, 1, 3)],
    ],
    # On the first day, customers 1, 2 and 3 last bought 89, 90 and 91 days ago.
    "select customer_id from active_customers": [[(1,), (2,)], [(1,), (4,)], [(4,)]],
    "select phone from contacts": [
        [("555-0100",), ("555-0101",)],
        [("555-0101",), ("555-0102",)],
        [("555-0101",), ("555-0102",), ("555-0103",)],
    ],
    # The second day works out March again and leaves February; the third takes in February too.
    "select product, revenue from daily_revenue": [
        [("kettle", 30), ("kettle", 30), ("whisk", 5)],
        [("kettle", 30), ("kettle", 62)],
        [("kettle", 62), ("kettle", 99)],
    ],
    # Payment 2 comes a day before its order. Payment 1 is wrong on the second day, and corrected on the third.
    "select payment_id, amount from payments": [[(1, 30)], [(1, 30), (2, 12), (3, 8)], [(1, 35), (2, 12), (3, 8)]],
    "select payment_id, _dedup_rules from held_payments": [[(2, "unknown_order")], [(1, "negative_amount")], []],
    "select account_id from accounts": [[(1,), (2,)], [(1,)], [(1,), (2,)]],
    "select employee_id from employees": [[(1,), (2,), (3,)], [(1,), (2,), (3,)], [(1,), (2,)]],
}


@transactional
@pytest.mark.linted
@thorough
@not_on_ducklake("keys")
def test_the_recipes_over_three_days(project, engine, tmp_path):
    folder = shutil.copytree(
        REPOSITORY / "examples/recipes", tmp_path / "recipes", ignore=shutil.ignore_patterns("dbt_packages")
    )
    if project.is_on_v2:  # Its pre-release spells a foreign key in a way that DuckDB rejects.
        (folder / "models/order_lines/schema.yml").unlink()
    recipes = Project(folder, project.engine, project.schema)
    recipes.write_profile("recipes")
    for day, since in enumerate(["2026-01-01", "2026-03-01", "2026-01-01"]):
        variables = {"today": f"2026-04-0{day + 1}", "since": since}
        invocation = recipes.dbt("build", "--warn-error", variables=variables, parse=True)
        assert invocation.success, invocation.output
        found = {query: in_order(project.sql(query.replace("from ", "from $schema."))) for query in RECIPES}
        assert found == {query: in_order(days[day]) for query, days in RECIPES.items()}
    erasing = (REPOSITORY / "docs/recipes.md").read_text().partition("## 10.")[2]
    for command in re.findall(r"(?m)^\$ dbt (.*)", erasing):
        invocation = recipes.passes(*shlex.split(command), variables=variables, parse=True)
    assert (invocation.counts("customers")["stale"], project.sql("select id from $schema.customers")) == (2, [(3,)])
    # The earlier days lack orders to which the lines now refer. PostgreSQL itself refuses such a refresh.
    for day in ("02", "01") if engine == "duckdb" else ("03",):
        refreshed = recipes.dbt(
            "run", "-s", "orders+", "--full-refresh", variables={"today": f"2026-04-{day}"}, parse=True
        )
        assert refreshed.success, refreshed.output
    if engine == "postgres":
        keys = "select conrelid::regclass::text from pg_constraint where confrelid = '$schema.orders'::regclass"
        assert project.sql(keys) == [(f"{project.schema}.order_lines",)]


@only("duckdb")
@thorough
@not_on_v2("The demo and the tutorial show the output of dbt 1.")
def test_the_demo(engine):
    demo = subprocess.run(
        [sys.executable, "-m", "tools.demo"], cwd=REPOSITORY, capture_output=True, text=True, check=True
    )
    assert_says(
        demo.stdout,
        [
            "inserted=5 updated=0 restored=0 deleted=0 unchanged=0 stale=0 duplicates=1",
            "inserted=1 updated=1 restored=0 deleted=1 unchanged=2 stale=1 duplicates=0",
            "| packed | 2026-03-01 10:00:00 | 2026-03-01 12:00:00 | | shipped | 2026-03-01 12:00:00 | |",
            "4 of 5 live keys (80%) are missing from the batch",
            "dry run; nothing was written",
            "status paid -> shipped",
            "inserted=0 updated=1 restored=1 deleted=0 unchanged=4 stale=0 duplicates=0",
        ],
    )
