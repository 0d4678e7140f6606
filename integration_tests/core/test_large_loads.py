from harness import assert_says, configures_indexes, not_on_ducklake, only, transactional

INDEXES = {"indexes": [{"columns": ["id"], "unique": True}, {"columns": ["s"], "unique": True}]}


def indexes(project):
    if project.engine.name == "duckdb":
        return sorted(project.sql("select index_name, sql from duckdb_indexes() where schema_name = '$schema'"))
    return sorted(
        project.sql("select indexname, indexdef from pg_indexes where schemaname = '$schema' and tablename = 'orders'")
    )


@transactional
@not_on_ducklake("indexes")
@configures_indexes
def test_indexes_are_rebuilt_around_a_large_write_only(project, engine):
    orders = project.model(rebuild_indexes=True, config=INDEXES)
    orders.load([(n, 1, str(n)) for n in range(10)])
    before = indexes(project)
    for batch, is_large in ([(n, 2, str(n)) for n in range(5, 20)], True), ([(1, 3, "1")], False):
        orders.load(batch)
        drops = len(orders.last.labelled("drop index"))
        assert drops == (2 if is_large and engine == "postgres" else 0)
        assert ("has no effect on duckdb" in orders.last.output) == (is_large and engine == "duckdb")
        assert indexes(project) == before
    orders.refuses(
        [(n, 1, "same") for n in range(20, 40)],
        saying="uplicate key" if engine == "duckdb" else "could not create unique index",
    )
    assert (indexes(project), len(orders.rows())) == (before, 20)


@only("postgres")
def test_constraints_are_rebuilt_unless_a_foreign_key_rests_on_them(project):
    orders = project.model(rebuild_indexes=True)
    orders.load([(1, 1, "a")])
    project.sql("""
        alter table $schema.orders add constraint "S unique" unique (s), add constraint orders_pk primary key (v, id);
        comment on constraint "S unique" on $schema.orders is 'kept';
        create table $schema.lines (v integer, id integer, foreign key (v, id) references $schema.orders)
    """)
    constraints = """select conname, obj_description(oid, 'pg_constraint') from pg_constraint
        where connamespace = '$schema'::regnamespace and contype <> 'n' order by 1"""
    before = project.sql(constraints)
    orders.load([(2, 1, "b"), (3, 1, "c")])
    assert any('drop constraint "S unique"' in statement for statement in orders.last.labelled("drop index"))
    assert project.sql(constraints) == before


@transactional
def test_a_slow_run_says_which_step_it_is_in(project):
    orders = project.model(thresholds={"slow_seconds": 0})
    orders.load([(1, 1, "a")])
    assert_says(orders.last.output, ["orders: reading the batch", "orders: classifying", "orders: writing"])
