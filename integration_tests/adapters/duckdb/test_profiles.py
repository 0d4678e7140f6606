"""Profiles under which a run could not be taken back."""

import pytest

from harness import not_on_v2, only

pytestmark = not_on_v2("It does not know these settings, and sends each transaction whatever they say.")


@only("duckdb")
def test_a_profile_without_transactions_is_refused(project):
    project.write_profile("tests", disable_transactions=True)
    project.model().refuses([(1, 1, "a")], saying="the profile has disable_transactions")


@only("duckdb")
@pytest.mark.parametrize(
    ("capability", "saying"),
    [({"uses_remote_temp_schema": True}, "as on MotherDuck"), ({"supports_transactions": False}, "does not support")],
)
def test_a_catalog_that_declares_motherducks_limits_is_refused(project, capability, saying):
    """A local file stands in for MotherDuck, which cannot be reached from a test."""
    project.engine.close()
    project.write_profile("tests", capabilities=capability)
    project.model().refuses([(1, 1, "a")], saying=saying)
    project.engine.close()
