"""How the options of the checks are read."""

from harness import assert_each_is_refused, transactional

BAD = {
    "bad_limit": ({"limits": {"delted": {"max": 1}}}, "Did you mean 'deleted'?"),
    "empty_range": ({"limits": {"deleted": {"min": 2, "max": 1}}}, "so nothing could pass"),
    "total_without_sql": ({"control_totals": {"t": {"min": 1}}}, "dedup_control_totals.t.sql must be SQL"),
    "bad_total": ({"control_totals": {"t": {"sql": "v"}}}, "the database rejects dedup_control_totals.t"),
    "bad_check": ({"row_checks": {"sane": "amount > 0"}}, "the database rejects dedup_row_checks.sane"),
}


def test_each_bad_setting_is_named_and_builds_nothing(project):
    assert_each_is_refused(project, BAD)


@transactional
def test_limits_as_people_type_them(project):
    orders = project.model(on_absence="delete", limits={"Deleted": {"MAX": "1"}})
    orders.load([(n, 1, "a") for n in range(4)])
    orders.refuses([(0, 1, "a"), (1, 1, "a")], saying="dedup_limits: deleted is 2")
    assert orders.load([(n, 1, "a") for n in range(3)]) == {"deleted": 1, "unchanged": 3}
