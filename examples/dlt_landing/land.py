"""Lands one night's full extract with dlt. In this folder, with dlt installed and after `dbt deps`:

python land.py 1 && dbt run
python land.py 2 && dbt run
"""

import os
import sys
from pathlib import Path
from typing import Any

import dlt

FOLDER = Path(__file__).parent
# On the second night Ann's list changes, Bob is gone, and Di brings a new column.
NIGHTS = {
    "1": [
        {"id": 1, "name": "Ann", "tags": ["new"]},
        {"id": 2, "name": "Bob", "tags": []},
        {"id": 3, "name": "Cy", "tags": ["trade"]},
    ],
    "2": [
        {"id": 1, "name": "Ann", "tags": ["regular"]},
        {"id": 3, "name": "Cy", "tags": ["trade"]},
        {"id": 4, "name": "Di", "tags": [], "city": "Oslo"},
    ],
}


def customers(rows: list[dict[str, Any]]) -> Any:
    return dlt.resource(
        rows,
        name="customers",
        write_disposition="append",
        columns={"tags": {"data_type": "json"}},  # Keeps the list in its row, and out of a child table.
        schema_contract={"data_type": "freeze"},  # Refuses a value that would go to a variant column.
    )


def pipeline() -> Any:
    os.environ["RUNTIME__DLTHUB_TELEMETRY"] = "false"
    return dlt.pipeline(
        "crm",
        destination=dlt.destinations.duckdb(str(FOLDER / "dlt_landing.duckdb")),
        dataset_name="raw",
        pipelines_dir=str(FOLDER / "target" / "dlt"),
    )


if __name__ == "__main__":
    pipeline().run(customers(NIGHTS[sys.argv[1]]))
