"""The one project macro with which models keep calling dbt's `is_incremental()`."""

import re
import shutil

import pytest

from harness import only, smoke, thorough, transactional
from tools import REPOSITORY

SHIM = re.search(r"(?m)^{% macro is_incremental.*", (REPOSITORY / "docs/migration.md").read_text())[0]
SELECT = "select {{ 2 if is_incremental() else 1 }} as id"


def model(materialized, select=SELECT):
    return f"{{{{ config(materialized='{materialized}', unique_key='id') }}}} {select}"


@pytest.fixture
def another_package(project):
    """Installs the package `shop`. dbt 1.12.0 insists that packages.yml lists as many as are installed."""
    listed = (project.folder / "packages.yml").read_text()
    project.write("packages.yml", listed + "- local: shop\n")
    project.write("shop/dbt_project.yml", {"name": "shop"})
    (project.folder / "dbt_packages/shop").symlink_to(project.folder / "shop")
    yield
    (project.folder / "dbt_packages/shop").unlink()
    shutil.rmtree(project.folder / "shop")
    project.write("packages.yml", listed)


@smoke
@transactional
@thorough
def test_it_is_true_where_dbts_own_is_and_in_our_models(project):
    project.write("macros/is_incremental.sql", SHIM)
    project.write("macros/next_id.sql", "{% macro next_id() %}{{ 2 if is_incremental() else 1 }}{% endmacro %}")
    kinds = {"ours": "dedup_merge", "theirs": "incremental", "a_table": "table", "a_view": "view"}
    for name, kind in kinds.items():
        project.write(f"models/{name}.sql", model(kind))
    project.write("models/indirect.sql", model("dedup_merge", "select {{ next_id() }} as id"))
    project.write("models/was_a_view.sql", model("incremental"))
    project.sql("create view $schema.was_a_view as select 0 as id")
    project.write("tests/is_false_in_a_test.sql", "select 1 as id where {{ is_incremental() }}")

    def highest():
        names = [*kinds, "indirect", "was_a_view"]
        return [name for name in names if project.sql(f"select max(id) from $schema.{name}") == [(2,)]]

    for flags, incremental in [
        (["--warn-error"], []),
        (["--warn-error"], ["ours", "theirs", "indirect", "was_a_view"]),
        (["--full-refresh"], []),
    ]:
        project.passes("build", *flags)
        assert highest() == incremental


@transactional
@thorough
def test_unit_tests_override_it_under_dbts_name(project):
    project.write("macros/is_incremental.sql", SHIM)
    select = "select {% if is_incremental() %} max(id) + 1 as id from {{ this }} {% else %} 1 as id {% endif %}"
    tests = []
    for name, kind in {"ours": "dedup_merge", "theirs": "incremental"}.items():
        project.write(f"models/{name}.sql", model(kind, select))
        for is_incremental, given, id_ in [(False, [], 1), (True, [{"input": "this", "rows": [{"id": 7}]}], 8)]:
            case = {"model": name, "given": given, "overrides": {"macros": {"is_incremental": is_incremental}}}
            tests.append({"name": f"{name}_{id_}", **case, "expect": {"rows": [{"id": id_}]}})
    tests.append({"name": "no_override", "model": "ours", "given": [], "expect": {"rows": [{"id": 1}]}})
    project.write("models/unit.yml", {"unit_tests": tests})
    project.passes("run")
    assert len(project.passes("test", "--warn-error").nodes) == 5


@only("duckdb")
@thorough
def test_an_installed_package_is_switched_and_reported_unedited(project, another_package):
    project.write("dbt_packages/shop/models/sales.sql", model("incremental"))
    project.write("macros/is_incremental.sql", SHIM)
    project.passes("run")
    project.configure(models={"shop": {"+materialized": "dedup_merge"}})
    switched = project.passes("run", "--warn-error", variables={"dedup_report_models": "sales"}, parse=True)
    assert switched.counts("sales") == {"inserted": 1}
    assert project.sql("select model, inserted from $schema.dedup_merge_runs") == [("sales", 1)]


@only("duckdb")
def test_dbts_own_is_refused_also_through_other_macros_until_the_advised_macro_is_added(project, another_package):
    project.write(
        "dbt_packages/shop/macros/m.sql", "{% macro step() %}{{ 2 if is_incremental() else 1 }}{% endmacro %}"
    )
    project.write("macros/next_id.sql", "{% macro next_id() %}{{ shop.step() }}{% endmacro %}")
    project.write("models/direct.sql", model("dedup_merge"))
    project.write("models/indirect.sql", model("dedup_merge", "select {{ next_id() }} as id"))
    project.write("macros/our_id.sql", "{% macro our_id() %}{{ dedup_merge.is_incremental() | int }}{% endmacro %}")
    project.write("models/sound.sql", model("dedup_merge", "select {{ our_id() }} as id"))
    caller = ["indirect: dbt's is_incremental()" if project.is_on_v2 else "called by the macro step"]
    project.fails("run", saying=["direct: dbt's is_incremental() is always false", SHIM, *caller])
    assert project.relations() == ["sound", "sound__dedup_runs"]
    project.write("macros/is_incremental.sql", SHIM)
    for _ in range(2):
        project.passes("run", "--warn-error")
    assert project.sql("select max(id) from $schema.indirect") == [(2,)]


def test_is_incremental(project):
    orders = project.model(select="select {{ 2 if dedup_merge.is_incremental() else 1 }} as id")
    orders.run()
    orders.run()
    assert (orders.ids(), orders.last.warnings) == ([1, 2], [])
    orders.run("--full-refresh")
    assert orders.ids() == [1]
