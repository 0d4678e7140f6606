"""Times the load step of dlt's merge. Runs in an environment of its own, on two Parquet files in a folder."""

import json
import os
import shutil
import sys
import time
from pathlib import Path


def main(folder: Path, repeats: int) -> None:
    os.environ |= {"RUNTIME__DLTHUB_TELEMETRY": "false", "RUNTIME__LOG_LEVEL": "ERROR", "DLT_DATA_DIR": str(folder)}
    import dlt
    import duckdb

    database = folder / "dlt.duckdb"
    pipeline = dlt.pipeline("orders", destination=dlt.destinations.duckdb(str(database)), dataset_name="bench")

    def load(name: str) -> float:
        pipeline.extract(
            duckdb.read_parquet(str(folder / f"{name}.parquet")).to_arrow_table(),
            table_name="orders",
            write_disposition="merge",
            primary_key=("shop", "order_id"),
            columns={"updated_at": {"dedup_sort": "desc"}},
        )
        pipeline.normalize()
        start = time.perf_counter()
        pipeline.load()
        return time.perf_counter() - start

    load("stored")
    shutil.copy(database, folder / "start.duckdb")
    seconds = []
    for _ in range(repeats):
        shutil.copy(folder / "start.duckdb", database)
        seconds.append(load("batch"))
    with duckdb.connect(database) as connection:
        connection.sql(f"copy bench.orders to '{folder}/result.parquet'")
    print(json.dumps(seconds))


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]))
