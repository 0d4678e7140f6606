"""A model that a foreign key refers to."""

import pytest

from harness import assert_says, not_on_ducklake, only, rolls_back_hooks, smoke

pytestmark = [only("duckdb"), not_on_ducklake("keys")]


@pytest.fixture
def orders(project):
    project.sql("""
        create table $schema.orders (id integer primary key, v integer, s varchar);
        insert into $schema.orders values (1, 1, 'a'), (2, 1, 'a');
        create table $schema."Order lines" (line integer primary key, id integer references $schema.orders (id));
        insert into $schema."Order lines" values (10, 1), (11, null);
        create index by_order on $schema."Order lines" (id);
        comment on column $schema."Order lines".id is 'it''s the order';
        create table $schema.notes (line integer references $schema."Order lines" (line));
        insert into $schema.notes values (10)
    """)
    return project.model(config={"on_schema_change": "sync_all_columns"})


def others(project):
    theirs = "schema_name = '$schema' and table_name not like 'orders%' and table_name not like 'batch%'"
    return [
        sorted(project.sql(query), key=repr)
        for query in (
            f"select sql from duckdb_tables() where {theirs}",
            f"select sql from duckdb_indexes() where {theirs}",
            f"select comment from duckdb_columns() where {theirs}",
            'select * from $schema."Order lines" left join $schema.notes using (line)',
        )
    ]


@smoke
def test_the_keys_survive_a_full_refresh_and_a_change_of_columns(project, orders):
    before = others(project)
    assert orders.load([(1, 2**40)], columns="id, v bigint") == {"updated": 1}
    assert orders.load([(1, "b"), (3, "c")], "--full-refresh", columns="id, t varchar") == {"inserted": 2}
    assert (orders.rows(), others(project)) == ([(1, "b"), (3, "c")], before)


@smoke
@rolls_back_hooks
def test_the_keys_survive_a_full_refresh_that_fails(project, orders):
    before = others(project)
    orders.configure(config={"post_hook": "select * from no_such_table"})
    orders.refuses([(1, "d")], "--full-refresh", columns="id, t varchar", saying="no_such_table")
    assert others(project) == before


def test_a_key_that_the_new_rows_break_is_dropped_only_by_force(project, orders):
    rows = others(project)[3]
    saying = ["breaks FOREIGN KEY (id)", "1 row there would refer to nothing", "guard dependents"]
    orders.refuses([(2, 1, "a")], "--full-refresh", saying=saying)
    orders.force_as_advised("--full-refresh")
    assert_says(orders.last.notes[0], "keeps its rows and loses the foreign key")
    assert (orders.ids(), others(project)[3]) == ([2], rows)


def test_a_referring_table_that_also_refers_to_itself_is_named(project, orders):
    project.sql("""
        create table $schema.parts (
            part integer primary key,
            whole integer references $schema.parts (part),
            id integer references $schema.orders (id)
        );
        insert into $schema.parts values (1, null, 1);
        insert into $schema.parts values (2, 1, 1)
    """)
    orders.refuses([(1, 1, "a")], "--full-refresh", saying="parts, which refers to it and also to itself")
    assert orders.load([(1, 2, "a")]) == {"updated": 1}

    project.sql("""
        create temporary table kept as select * from $schema.parts;
        drop table $schema.parts;
        create table $schema.parts (part integer primary key, whole integer, id integer references $schema.orders (id));
        insert into $schema.parts select * from kept;
        drop table kept
    """)
    assert orders.run("--full-refresh") == {"inserted": 1}
    assert sorted(project.sql("select * from $schema.parts")) == [(1, None, 1), (2, 1, 1)]
