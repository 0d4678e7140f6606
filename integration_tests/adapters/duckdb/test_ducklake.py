"""What is particular to a DuckLake. The rest of the suite runs there too."""

import re

import pytest

from harness import only, smoke
from tools import REPOSITORY
from tools.engines import ducklake_engine

pytestmark = [only("duckdb"), pytest.mark.ducklake]
# A lake keeps a few rows in its catalog, and writes only more than that to files.
MANY = "select range as id, 1 as v, 'shop ' || range % 2 as \"The Shop\", date '2026-03-01' as day from range(40)"


def folders(project):
    files = project.sql("select data_file from ducklake_list_files('warehouse', 'orders', schema => '$schema')")
    return sorted({re.sub(r".*/orders/|/?[^/]*$", "", file).replace("%20", " ") for (file,) in files})


@pytest.mark.parametrize(
    "options",
    [
        pytest.param({"config": {"partitioned_by": "the shop, year(day)", "sorted_by": ["ID"]}}, marks=smoke),
        {"config": {"partition_by": ["The Shop", "year(day)"]}, "chunk_size": 30},
    ],
    ids=["whole", "chunked"],
)
def test_the_files_are_partitioned_on_every_path(project, options):
    orders = project.model(recency="v", **options)
    partitions = [f"The Shop=shop {number}/year=2026" for number in (0, 1)]
    assert (orders.load(MANY), folders(project)) == ({"inserted": 40}, partitions)
    assert orders.load(MANY.replace("1 as v", "2 as v")) == {"updated": 40}
    assert (orders.load(MANY, "--full-refresh"), folders(project)) == ({"inserted": 40}, partitions)


def test_a_rewrite_keeps_partitions_constraints_and_comments(project):
    config = {"partitioned_by": "The Shop", "persist_docs": {"relation": True}}
    orders = project.model(config=config, change_log_runs=2)
    orders.describe(description="All orders")
    orders.load(f"select *, null::integer as note from ({MANY})")
    project.sql("alter table $schema.orders alter column v set not null")
    orders.configure(config={"partitioned_by": "The Shop"})
    assert orders.load(f"select *, 'text' as note from ({MANY}) where id < 20") == {"updated": 20}
    assert orders.last.labelled("rewrite") and folders(project) == ["The Shop=shop 0", "The Shop=shop 1"]
    assert project.comment_on("orders") == "All orders"
    orders.operate("undo")
    assert orders.rows("count(*), count(note)") == [(40, 0)]
    orders.refuses(f"select * replace (null::integer as v), 'a' as note from ({MANY})", saying="NOT NULL")


@smoke
def test_values_that_its_files_would_change_are_refused(project):
    orders = project.model()
    assert orders.load("select range as id, range::hugeint as total from range(40)") == {"inserted": 40}
    orders.refuses(
        f"select range as id, {2**53} + range as total from range(40)",
        saying=["the cast of total from HUGEINT", "For example: 9007199254740993", "decimal(38, 0)"],
    )
    values = {
        "wait": "interval 1 microsecond",
        "clock": "'12:00:00+02'::timetz",
        "instant": "'12:00:00.123456789'::time_ns",
        "level": "'low'::enum('low')",
        "pair": "[1, 2]::integer[2]",
        "name": "'a' collate nocase",
    }
    select = "select 1 as id, " + ", ".join(f'{value} as "{name}"' for name, value in values.items())
    orders.refuses(select, "--full-refresh", saying=[f"DuckLake cannot keep {name} as it is" for name in values])


def test_a_column_is_not_widened_to_what_its_files_would_round(project):
    orders = project.model()
    orders.load(f"select range as id, {2**53} + range as total from range(40)")
    assert orders.load("select 0 as id, 7::hugeint as total") == {"updated": 1}
    assert (orders.types()["total"], orders.rows("total", "id = 1")) == ("bigint", [(2**53 + 1,)])
    orders.refuses(f"select 0 as id, {2**70}::hugeint as total", saying="DuckLake stores HUGEINT as a double")


def test_indexes_and_keys_are_refused_and_a_plain_contract_holds(project):
    orders = project.model("id", config={"indexes": [{"columns": ["id"]}], "contract": {"enforced": True}})
    constraints = [{"type": kind, "warn_unsupported": False} for kind in ("not_null", "primary_key")]
    orders.describe(columns=[{"name": "id", "data_type": "integer", "constraints": constraints}])
    orders.refuses([(1,)], saying="the model has indexes and primary_key, which DuckLake lacks")
    orders.configure(config={"contract": {"enforced": True}, "partitioned_by": "id"})
    orders.describe(columns=[{"name": "id", "data_type": "integer", "constraints": constraints[:1]}])
    assert orders.load("select (range // 100 % 2)::integer as id from range(400)") == {"inserted": 2, "duplicates": 398}
    orders.refuses([(None,)], saying="NOT NULL")


@pytest.fixture
def lake_of_its_own(project, tmp_path):
    """After a conflict DuckLake does not let go of its catalog, and a later test that opens it anew would hang."""
    shared = project.engine
    project.engine = ducklake_engine(tmp_path / "warehouse.ducklake")
    project.set_up()
    yield
    project.engine.close()
    project.engine = shared


def test_the_manuals_statements_take_an_erased_value_out_of_every_file(project, lake_of_its_own, tmp_path):
    orders = project.model(change_log_runs=1)
    orders.load("select range as id, case when range = 7 then 'secret' else 'v' || range end as s from range(400)")
    orders.operate("erase", key=7)

    def files_with_it():
        files = [f"'{file}'" for file in tmp_path.rglob("*.parquet") if "delete" not in file.name]
        return [file for file in files if "secret" in repr(project.sql(f"select * from read_parquet({file})"))]

    assert len(files_with_it()) == 2
    [statements] = re.findall(r"(?s)-- scrub_lake.sql\n(.*?)```", (REPOSITORY / "docs/erasure.md").read_text())
    for statement in statements.splitlines():
        project.sql(statement)
    assert (files_with_it(), len(orders.rows())) == ([], 399)


def overtaken_at(project, moment):
    """A watcher that commits what another run that inserts key 9 would, with the same first update of the log.

    No second process can open this lake's catalog, which is a file.
    """
    updates = []

    def watch(sent):
        if (sent.step, sent.purpose) == ("begin", "update runs"):
            updates.append("update $schema.orders__dedup_runs set seconds = seconds;")
        elif (sent.step, sent.purpose) == moment:
            project.sql(f"""
                begin; {"".join(updates)}
                insert into $schema.orders values (9, 1, 'other');
                insert into $schema.orders__dedup_runs
                select * replace (run_number + 1 as run_number, 'applied' as status) from $schema.orders__dedup_runs
                qualify run_number = max(run_number) over ();
                commit
            """)

    return watch


@smoke
def test_of_two_runs_that_only_insert_one_fails(project, lake_of_its_own):
    orders = project.model()
    orders.load([(1, 1, "a")])
    orders.send([(9, 1, "mine")])
    project.fails("run", watch=overtaken_at(project, ("apply", "insert")), saying="conflict")
    assert orders.rows() == [(1, 1, "a"), (9, 1, "other")]


@pytest.mark.parametrize(
    ("moment", "saying"),
    [(("chunk 1", "update runs"), "has taken over between two chunks"), (("chunk 2", "insert"), "conflict")],
)
def test_a_chunked_run_that_is_overtaken_stops(project, lake_of_its_own, moment, saying):
    orders = project.model(chunk_size=1)
    orders.load([(1, 1, "a")])
    orders.send([(8, 1, "mine"), (9, 1, "mine"), (10, 1, "mine")])
    project.fails("run", watch=overtaken_at(project, moment), saying=saying)
    assert len(orders.ids()) == 3
