from harness import assert_says, not_on_ducklake, only, smoke, transactional

INDEXES = {"indexes": [{"columns": ["id"], "unique": True}, {"columns": ["s"], "unique": True}]}


def indexes(project):
    if project.engine.name == "duckdb":
        return sorted(project.sql("select index_name, sql from duckdb_indexes() where schema_name = '$schema'"))
    return sorted(
        project.sql("select indexname, indexdef from pg_indexes where schemaname = '$schema' and tablename = 'orders'")
    )


@transactional
@not_on_ducklake("indexes")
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


def test_a_batch_of_new_keys_alone_stores_no_change_set(project):
    orders = project.model(recency="v", change_log_runs=1, path="sampled")
    orders.load([(0, 5, "a")])
    assert orders.load([(1, 1, "a"), (1, 2, "b"), (None, 1, "a")]) == {"inserted": 2, "duplicates": 1}
    assert (orders.route(), orders.last.labelled("changes")) == ("new_keys", [])
    # The late row comes after those that are sampled.
    assert orders.load([*((n, 1, "a") for n in range(2, 602)), (0, 4, "late")]) == {"inserted": 600, "stale": 1}
    assert (orders.route(), len(orders.last.labelled("changes"))) == ("direct", 1)
    orders.operate("undo")
    assert orders.rows() == [(0, 5, "a"), (1, 2, "b"), (None, 1, "a")]


@smoke
def test_chunks_report_their_progress(project):
    orders = project.model(
        recency="v", delete_when="s = 'gone'", chunk_size=2, change_log_runs=1, rebuild_indexes=False
    )
    assert orders.load([(1, 1, "a"), (2, 1, "a"), (3, 1, "a")]) == {"inserted": 3}
    assert_says(orders.last.output, ["chunk 1 of 2 committed (2 of 3 keys)", "chunk 2 of 2 committed (3 of 3 keys)"])
    before = orders.rows()
    assert orders.load([(1, 2, "gone"), (2, 2, "b"), (4, 1, "a")]) == {"inserted": 1, "updated": 1, "deleted": 1}
    orders.operate("undo")
    assert (orders.rows(), orders.state("deletes")) == (before, [])


def test_checks_come_before_the_first_chunk(project):
    orders = project.model("id, v", chunk_size=1, control_totals={"total": {"sql": "sum(v)", "max": 2}})
    orders.load([(1, 1)])
    orders.refuses([(2, 1), (3, 1)], saying="total would be 3")
