"""Views and foreign keys survive, or the user is told what would be lost."""

import pytest

from harness import assert_says, only

pytestmark = only("postgres")


def test_a_dependent_view_survives_or_the_run_says_why_not(project):
    orders = project.model("id, code varchar(2)", config={"indexes": [{"columns": ["code"]}]})
    orders.load([(1, "ab"), (2, "cd")])
    project.sql("create view $schema.report as select * from $schema.orders")
    orders.load([(1, "ef")])
    orders.load([(1, "gh"), (3, "ij")], "--full-refresh")
    assert sorted(project.sql("select * from $schema.report")) == [(1, "gh"), (3, "ij")]
    assert project.sql("select count(*) from pg_indexes where schemaname = '$schema' and tablename = 'orders'") == [
        (2,)
    ]

    assert orders.load([(1, "kl")], columns="id, code varchar(6)") == {"updated": 1}
    orders.refuses(
        [(1, "abcdef")], saying=["would change 1 value", "cannot be widened: the view", "report depends on it"]
    )
    orders.refuses([(1, "abcdef")], "--full-refresh", saying=["and with it the view", ".report"])
    orders.force_as_advised("--full-refresh")
    assert_says(orders.last.notes[0], ["lifts the guard dependents", ".report"])
    assert "report" not in project.relations()


def test_a_view_that_the_run_rebuilds_is_no_obstacle(project):
    orders = project.model("id")
    project.write("models/report.sql", "select * from {{ ref('orders') }}")
    for rows, columns in ([(1,)], "id"), ([(1, 2)], "id, v"):
        orders.send(rows, columns)
        project.passes("run", "--full-refresh", "--warn-error")
        assert project.sql("select * from $schema.report") == rows


def test_foreign_keys_survive_a_full_refresh(project):
    orders = project.model("id, v")
    orders.load([(1, 1), (2, 1)])
    project.sql("""
        create table $schema.versions as select generate_series(1, 2) as v;
        alter table $schema.versions add primary key (v);
        alter table $schema.orders add constraint known_version foreign key (v) references $schema.versions;
        create table $schema.lines (id integer constraint of_order references $schema.orders (id) on delete cascade);
        insert into $schema.lines values (1)
    """)
    saying = "would delete 1 row, which cascades through the foreign key of_order"
    orders.refuses([(1, 2), (3, 1)], "--full-refresh", saying=saying)
    assert orders.force_as_advised("--full-refresh") == {"inserted": 2}
    assert (orders.rows(), project.sql("select * from $schema.lines")) == ([(1, 2), (3, 1)], [(1,)])
    assert orders.run("--full-refresh", "--warn-error") == {"inserted": 2}
    orders.refuses([], "--full-refresh", "--empty", saying="would delete 2 rows, which cascades")
    orders.refuses([(1, 3)], saying="known_version")
    orders.refuses([(1,)], "--full-refresh", columns="id", saying=["the foreign key of_order of", "known_version"])


def test_a_row_may_refer_to_one_that_comes_with_it(project):
    project.sql("create table $schema.orders (id integer primary key, follows integer references $schema.orders)")
    orders = project.model("id, follows")
    orders.load([(1, None)])
    assert orders.load([(1, 2), (2, None)]) == {"inserted": 1, "updated": 1}


def test_the_order_of_columns_is_no_change_but_a_new_contract_is(project):
    project.sql("create table $schema.orders (v integer, id integer)")
    project.sql("create view $schema.report as select * from $schema.orders")
    orders = project.model("id, v", config={"contract": {"enforced": True}})
    orders.describe(columns=[{"name": name, "data_type": "integer"} for name in ("id", "v")])
    orders.refuses([(1, 2)], "--full-refresh", saying="columns or contract change")
    orders.configure(config={})
    orders.run("--full-refresh")
    assert project.sql("select * from $schema.report") == [(2, 1)]


DEPENDENTS = {
    "policy mine on table": "create policy mine on $schema.other using (id in (select id from $schema.orders))",
    "function": """create function $schema.total() returns bigint language sql
        begin atomic select count(*) from $schema.orders; end""",
    "column whole of table": "alter table $schema.other add column whole $schema.orders",
    "rule copy on table": "create rule copy as on delete to $schema.other do also delete from $schema.orders",
    "its place in": "create table $schema.parent (id integer); alter table $schema.orders inherit $schema.parent",
}


def catalog(project):
    return project.sql("""
        select pg_describe_object(classid, objid, objsubid) as name from pg_depend
        where refobjid in ('$schema.orders'::regclass, '$schema.orders'::regtype) and deptype = 'n' order by 1
    """)


@pytest.mark.parametrize("name", DEPENDENTS)
def test_any_dependent_survives_a_full_refresh_or_is_listed(project, name):
    orders = project.model("id, v")
    orders.load([(1, 1)])
    project.sql(f"create table $schema.other (id integer); {DEPENDENTS[name]}")
    before = catalog(project)
    orders.load([(2, 1)], "--full-refresh")
    assert (orders.rows(), catalog(project)) == ([(2, 1)], before)
    orders.refuses([(2,)], "--full-refresh", columns="id", saying=["must be dropped, and with it", name])


def test_an_inheriting_table_is_neither_dropped_nor_emptied(project):
    orders = project.model("id, v")
    orders.load([(1, 1)])
    project.sql("create table $schema.archive () inherits ($schema.orders); insert into $schema.archive values (9, 9)")
    orders.refuses([(1, 2)], "--full-refresh", saying=["another table inherits", ".archive", "with any rows in them"])


def test_what_depends_on_a_rebuilt_view_is_listed(project):
    orders = project.model("id")
    project.write("models/report.sql", "select * from {{ ref('orders') }}")
    orders.send([(1,)])
    project.passes("run")
    project.sql("create function $schema.rows() returns setof $schema.report language sql as 'table $schema.report'")
    orders.send([(1, 2)], "id, v")
    assert "the view" not in project.fails("run", "--full-refresh", saying="and with it the function").output


@pytest.mark.parametrize("selection", ["orders+", "orders"])
def test_retry_knows_which_views_it_rebuilds(project, selection):
    orders = project.model("id")
    project.write("models/report.sql", "select * from {{ ref('orders') }}")
    orders.send([(1,)])
    project.passes("run")
    orders.send([(1, 1), (1, 2)], "id, v")
    project.fails("run", "-s", selection, "--full-refresh", saying="no single winner", parse=True)
    orders.send([(1, 2)], "id, v")
    retry = project.start_dbt("retry")
    output = retry.communicate()[0]
    assert (retry.returncode == 0) == (selection == "orders+"), output
    assert project.sql("select * from $schema.report") == [(1, 2) if selection == "orders+" else (1,)]


def test_a_refresh_in_place_deletes_a_row_whose_key_has_the_only_null(project):
    orders = project.model(key=["id", "s"], recency="v")
    orders.load([(1, 1, "a"), (2, 1, None)])
    project.sql("create view $schema.reader as select * from $schema.orders")
    orders.load([(1, 1, "a")], "--full-refresh")
    assert project.sql("select * from $schema.reader") == [(1, 1, "a")]
