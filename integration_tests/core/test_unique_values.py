"""A second unique index, under which one row frees a value and another takes it."""

from harness import only


@only("postgres")
def test_partial_and_expression_indexes_and_no_row_is_deleted(project):
    project.sql("""
        create table $schema.orders (id integer primary key, "E mail" text, code integer, is_open boolean);
        create unique index on $schema.orders (lower("E mail"));
        create unique index on $schema.orders (code) where is_open;
        create table $schema.notes (id integer references $schema.orders on delete cascade)
    """)
    columns = [("id", "integer"), ("E mail", "text"), ("code", "integer"), ("is_open", "boolean")]
    orders = project.model(columns, path="probed")
    orders.load([(1, "a", 1, True), (2, "b", 2, True), (3, "c", 3, True)])
    project.sql("insert into $schema.notes values (1), (2), (3)")
    rows = [(1, "B", 1, True), (2, "x", 3, True), (3, "c", 3, False)]
    assert (orders.load(rows), orders.rows()) == ({"updated": 3}, rows)
    project.sql("create view $schema.report as select * from $schema.orders")
    rows = [(1, "x", 1, True), (2, "y", 3, True), (3, "b", 3, False)]
    orders.load(rows, "--full-refresh")
    assert (orders.rows(), len(project.sql("select * from $schema.notes"))) == (rows, 3)


@only("postgres")
def test_a_circle_is_refused_and_the_advice_lets_it_through(project):
    project.sql("create table $schema.orders (id integer, place integer constraint one_each unique)")
    orders = project.model("id, place")
    orders.load([(1, 1), (2, 2), (3, 3)])
    saying = ["trade values in a circle", "one_each", "(id=1), (id=2)", "deferrable"]
    orders.refuses([(1, 2), (2, 1), (3, 4)], saying=saying)
    project.sql("alter table $schema.orders drop constraint one_each, add unique (place) deferrable")
    assert orders.run() == {"updated": 3}
