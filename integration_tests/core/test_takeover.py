"""Changing the materialization of a model that is already built."""

from harness import only


def test_a_view_becomes_a_table(project):
    project.sql("create view $schema.orders as select 9 as other")
    orders = project.model()
    assert orders.load([(1, 1, "a")]) == {"inserted": 1}
    assert orders.load([(2, 1, "a")]) == {"inserted": 1}
    assert orders.ids() == [1, 2]


@only("postgres")
def test_a_partitioned_table_is_taken_over(project):
    project.sql("""
        create table $schema.orders (id integer, v integer, s varchar) partition by list (s);
        create table $schema.orders_a partition of $schema.orders for values in ('a');
        create table $schema.orders_b partition of $schema.orders default;
        insert into $schema.orders values (1, 1, 'a'), (2, 1, 'b')
    """)
    orders = project.model(path="probed")
    for version in (2, 3):
        assert orders.load([(1, version, "b")]) == {"updated": 1}
    assert orders.rows() == [(1, 3, "b"), (2, 1, "b")]
