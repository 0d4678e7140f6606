"""Plays the days of examples/daily_orders on DuckDB, showing the counts and the table after each."""

import contextlib
import shutil
import tempfile
from pathlib import Path

from tools import REPOSITORY
from tools.dbt_project import DbtProject
from tools.engines import duckdb_engine

LATE_DAY = {"day": 2}
DAYS = [
    ({"day": 1}, "Day 1: north 1 comes twice, and order 3 has no shop."),
    (LATE_DAY, "Day 2: north 2 is a late row, south 2 has vanished, and order 3 is paid."),
    ({"day": 3}, "Day 3: the file is cut off after one row."),
    ({"day": 4, "dedup_plan": True}, "Day 4, as a dry run."),
    ({"day": 4}, "Day 4: south 2 is back."),
]
TABLE = """
    select * replace (strftime(_deleted_at, '%Y-%m-%d %H:%M') as _deleted_at) from orders order by shop, order_id
"""


def main() -> None:
    with tempfile.TemporaryDirectory() as name, contextlib.chdir(name):
        folder = Path(name)
        leftovers = shutil.ignore_patterns("*.duckdb", "dbt_packages", "target")
        shutil.copytree(REPOSITORY / "examples" / "daily_orders", folder, dirs_exist_ok=True, ignore=leftovers)
        project = DbtProject(folder, duckdb_engine(folder / "daily_orders.duckdb"), "main")
        for variables, story in DAYS:
            shown = ", ".join(f"{name}: {str(value).lower()}" for name, value in variables.items())
            print(f"\n{story}\n$ dbt build --vars '{{{shown}}}'")
            is_dry = "dedup_plan" in variables
            invocation = project.dbt("build", variables=variables)
            if "orders" not in invocation.nodes:
                raise SystemExit(invocation.output)
            message = invocation.nodes["orders"].message
            print(*invocation.notes if is_dry else [message.split("\n  \n")[0]], sep="\n")
            with project.engine.connect() as connection:
                connection.sql(TABLE).show(max_width=120)
            if variables == LATE_DAY:
                print("The history has slotted the late row in.\n$ dbt show -s timeline")
                project.dbt("show", "-s", "timeline").nodes["timeline"].agate_table.print_table()


if __name__ == "__main__":
    main()
