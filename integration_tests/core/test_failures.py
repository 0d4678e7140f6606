"""A write that the database rejects."""

import pytest


@pytest.mark.smoke
def test_a_constraint_violation_half_way_changes_nothing(project):
    project.sql("create table $schema.orders (id integer, v integer, qty integer not null)")
    orders = project.model("id, v, qty", recency="v", on_absence="delete")
    orders.load([(1, 1, 5), (2, 1, 5), (3, 1, 5)])
    orders.refuses([(1, 2, 8), (2, 2, None)], saying="qty")
    assert orders.load([(1, 2, 8), (2, 2, 8)]) == {"updated": 2, "deleted": 1}
