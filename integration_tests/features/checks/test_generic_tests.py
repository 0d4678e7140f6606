from harness import in_order, not_on_ducklake, rows_sql, smoke, thorough, transactional

SALES = "id, v, class varchar, amount"


def check(name, label, config=None, **arguments):
    return {f"dedup_merge.{name}": {"name": label, "arguments": arguments, "config": config or {}}}


def describe(model, *tests):
    model.project.configure(flags={"require_generic_test_arguments_property": True})
    model.describe(data_tests=list(tests))


def outcomes(invocation):
    """Failing rows by test, or the message of a test that could not run."""
    tests = {name: node for name, node in invocation.nodes.items() if node.node.resource_type == "test"}
    return {name: node.message if node.status == "error" else node.failures for name, node in tests.items()}


def with_source(project):
    project.write("models/extract.sql", "select * from {{ target.schema }}.batch_0")


@smoke
def test_each_test_passes_on_good_data_and_fails_on_bad(project):
    with_source(project)
    sales = project.model(
        SALES, recency="v", on_absence="tombstone", reconcile_by="class", select="select * from {{ ref('extract') }}"
    )
    if project.engine.name == "postgres":  # In place of a unique index, to let a duplicate in.
        sales.configure(config={"indexes": [{"columns": ["id"]}]})
    describe(
        sales,
        check("one_row_per_key", "one_row"),
        check("delta_within", "delta", deleted={"max": 1}, updated={"max_fraction": 0.25}),
        check("delta_by_group", "groups", {"store_failures": True}),
        check("matches_source", "matches", source="ref('extract')", group_by="class", sums=["amount"]),
        check("control_total_within", "total", sql="sum(amount)", min=10, max=60),
    )
    good = dict.fromkeys(["one_row", "delta", "groups", "matches", "total"], 0)
    sales.send([(1, 1, "a", 10), (2, 1, None, 10), (None, 1, "b", 10), (4, 1, "b", 30), (None,) * 4])
    assert outcomes(project.passes("build")) == good
    sales.load([(1, 1, "a", 10), (1, 2, "a", 40), (2, 1, None, 10), (None, 1, "b", 10)])
    assert outcomes(project.passes("test")) == good

    sales.load([(1, 3, "a", 40), (2, 3, None, 10), (None, 3, "b", 10)])
    project.sql("insert into $schema.orders select * from $schema.orders where id is null")
    assert outcomes(project.dbt("test")) == {"one_row": 1, "delta": 1, "groups": 1, "matches": 2, "total": 1}
    assert project.sql("select * from $schema_dbt_test__audit.groups") == [("b", 1, 2)]


@thorough
def test_where_severity_and_arguments(project):
    with_source(project)
    feed = {"recency": "v", "delete_when": "amount is null", "reconcile_by": "class"}
    sales = project.model(SALES, select="select * from {{ ref('extract') }}", **feed)
    in_a, source = {"where": "class = 'a'"}, "ref('extract')"
    describe(
        sales,
        check("one_row_per_key", "classes_warn", {"severity": "warn"}, key='"CLASS"'),
        check("one_row_per_key", "classes_in_a", in_a, key="class"),
        check("delta_by_group", "groups", {"severity": "warn"}),
        check("delta_by_group", "groups_in_a", in_a),
        check("delta_within", "delta", {"severity": "warn"}, inserted={"max": 0}),
        check("delta_within", "delta_of_large_tables", {"where": "live_before > 100"}, inserted={"max": 0}),
        check("matches_source", "matches", {"severity": "warn", "store_failures": True}, source=source),
        check("matches_source", "matches_in_a", in_a, source=source, sums="amount"),
        check("matches_source", "extra_allowed", source=source, allow_extra=True, group_by="class", sums="amount"),
        check("control_total_within", "total_in_a", in_a, sql="count(*)", max=1),
    )
    sales.send([(1, 1, "a", 1), (2, 1, "b", 1), (5, 1, "b", 1), (5, 2, "b", None)])
    project.passes("run")
    sales.load([(1, 1, "a", 1), (3, 1, "b", 1), (5, 2, "b", None)])
    project.sql("insert into $schema.orders values (4, 1, 'c', 1)")
    failing = {name: count for name, count in outcomes(project.passes("test")).items() if count}
    assert failing == {"classes_warn": 1, "groups": 1, "delta": 1, "matches": 2}
    assert in_order(project.sql("select * from $schema_dbt_test__audit.matches")) == [
        ("key not in the source", 2, 0, 1),
        ("key not in the source", 4, 0, 1),
    ]
    project.passes("build", "--empty", "-s", "orders")


@transactional
def test_rows_moved_between_classes_after_the_run_are_found(project):
    with_source(project)
    sales = project.model(reconcile_by="class", select="select * from {{ ref('extract') }}")
    describe(
        sales,
        check("delta_by_group", "groups", {"store_failures": True}),
        check(
            "matches_source",
            "matches",
            {"store_failures": True},
            source="ref('extract')",
            group_by="class",
            sums="amount",
        ),
        check("control_total_within", "total", sql="count(*)", min=100000, max=100000),
    )
    sales.send(
        "select nullif(n, 99999) as id, case when n % 2 = 0 then 'toys' else 'books' end as class,"
        " n * cast(0.1 as double precision) as amount from generate_series(1, 100000) as numbers (n)"
    )
    project.passes("build")
    project.sql("update $schema.orders set class = 'books' where id <= 6000")
    assert outcomes(project.dbt("test")) == {"groups": 2, "matches": 2, "total": 0}
    expected = [("books", 50000, 53000), ("toys", 50000, 47000)]
    assert sorted(project.sql("select * from $schema_dbt_test__audit.groups")) == expected
    assert sorted(project.sql("select class, source_rows, table_rows from $schema_dbt_test__audit.matches")) == expected


def test_any_model_or_source_can_be_tested(project):
    rows = rows_sql("shop varchar, id, v", [(None, 1, 1), (None, 1, 2), ("a", 1, 1)])
    project.sql(f"create table $schema.raw as {rows}")
    project.configure(flags={"require_generic_test_arguments_property": True})
    project.write("models/newest.sql", "select * from {{ source('erp', 'raw') }} where v = 2")
    raw = {"name": "raw", "data_tests": [check("one_row_per_key", "raw_keys", key=["shop", "id"])]}
    matches = check("matches_source", "matches", source="source('erp', 'raw')", key="shop, id", recency="v", sums="v")
    tests = [matches, check("one_row_per_key", "keyless"), check("delta_within", "foreign", deleted={"max": 1})]
    sources = [{"name": "erp", "schema": project.schema, "tables": [raw]}]
    project.write("models/schema.yml", {"sources": sources, "models": [{"name": "newest", "data_tests": tests}]})
    project.passes("run")
    found = outcomes(project.dbt("test"))
    assert (found["raw_keys"], found["matches"]) == (1, 2)
    assert "has no key" in found["keyless"] and "only a model materialized as dedup_merge" in found["foreign"]


def test_delta_tests_fail_without_an_applied_run(project):
    sales = project.model(SALES, reconcile_by="class")
    describe(
        sales,
        check("delta_within", "delta", deleted={"max": 1}),
        check("delta_by_group", "groups"),
        check("delta_within", "typo", deleted={"maximum": 1}),
    )
    project.sql(f"create table $schema.orders as {rows_sql(SALES, [])}")
    found = outcomes(project.dbt("test"))
    assert (found["delta"], found["groups"]) == (1, 1)
    assert "Did you mean 'max'?" in found["typo"]


@transactional
@not_on_ducklake("generated columns")
def test_a_generated_column_of_the_source_breaks_ties_as_in_the_model(project):
    stored = "stored" if project.engine.name == "postgres" else ""
    project.sql(f"create table $schema.raw (id int, g int generated always as (-amount) {stored}, v int, amount int)")
    project.sql("insert into $schema.raw (id, v, amount) values (1, 1, 10), (1, 1, 20)")
    sources = [{"name": "erp", "schema": project.schema, "tables": [{"name": "raw"}]}]
    project.write("models/sources.yml", {"sources": sources})
    sales = project.model(recency="v", on_tie="warn", select="select * from {{ source('erp', 'raw') }}")
    describe(sales, check("matches_source", "matches", source="source('erp', 'raw')", sums=["amount"]))
    sales.run()
    assert sales.rows("amount") == [(20,)]
    assert outcomes(project.dbt("test")) == {"matches": 0}
