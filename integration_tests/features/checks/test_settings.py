"""How the options of the checks are read."""

from harness import assert_each_is_refused

BAD = {
    "total_without_sql": ({"control_totals": {"t": {"min": 1}}}, "dedup_control_totals.t.sql must be SQL"),
    "bad_total": ({"control_totals": {"t": {"sql": "v"}}}, "the database rejects dedup_control_totals.t"),
    "bad_check": ({"row_checks": {"sane": "amount > 0"}}, "the database rejects dedup_row_checks.sane"),
}


def test_each_bad_setting_is_named_and_builds_nothing(project):
    assert_each_is_refused(project, BAD)
