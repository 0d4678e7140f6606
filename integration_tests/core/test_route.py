"""The choices of core/plan/route.sql at the thresholds that users get, as tables."""

from harness import only

pytestmark = only("duckdb")
GIVEN = """
    {% set run = dm._new_run(
        thresholds=dm.default___thresholds(), session=dm._new_session('test'),
        dialect=dm._new_dialect(**dm._lasting_session()),
        settings=dm._read_options({'name': 'orders', 'config': {}}),
        past=dm._new_past(last=dm._new_last(live_after=1000000))
    ) %}
    {% set layout, match = dm._new_layout(), dm._new_match([]) %}
    {% set stored = dm._new_stored(live=1000000, match=match) %}
"""


def route(size, run="", layout="", batch="", stored=""):
    records = f"dict(run, {run}), dict(layout, {layout}), dm._new_batch(size={size}, {batch}), dict(stored, {stored})"
    return f"dm._choose_route({records})"


def test_routes(project):
    expected = {
        route(100): "direct",
        route(100, stored="match=dict(match, probes=true)"): "probe",
        route(39_999): "direct",
        route(19_999, run="is_fresh=true", stored="live=0"): "direct",
        route(20_000, run="is_fresh=true", stored="live=0"): "new_keys",
        route(20_000, run="is_fresh=true, expire_when='old'", stored="live=0"): "direct",
        route(19_999, batch="shows_absence=true"): "direct",
        route(20_000, batch="shows_absence=true"): "sift",
        route(20_000, batch="shows_absence=true", layout="scope=['shop']"): "direct",
        route(20_000, batch="shows_absence=true", run="expire_when='old'"): "direct",
        route(20_000, batch="shows_absence=true", stored="live=0"): "direct",
        route(None, layout="is_staged=false"): "stream",
    }
    assert project.evaluate(expected, GIVEN) == expected


def test_the_other_choices(project):
    streaming = "run, judges_absence=true, dialect=dm._new_dialect(shortcuts=['stream'])"
    small = "past=dm._new_past(last=dm._new_last(live_after=19999))"
    rebuilding = "dict(run, settings=dict(run.settings, rebuild_indexes=true))"
    expected = {
        f"dm._may_stream(dict({streaming}))": True,
        f"dm._may_stream(dict({streaming}, {small}))": False,
        f"dm._may_stream(dict({streaming}, settings=dict(run.settings, delete_when='gone')))": False,
        "dm._may_stream(dict(run, judges_absence=true))": False,
        "dm._choose_search(run, layout, dm._new_batch(size=500000, nullable=[])).repeats_in": "met",
        "dm._choose_search(run, layout, dm._new_batch(size=500001, nullable=[])).repeats_in": "all",
        f"dm._choose_search(dict(run, {small}), layout, dm._new_batch(size=1)).repeats_in": "all",
        "dm._has_small_table(run)": False,
        f"dm._has_small_table(dict(run, {small}))": True,
        f"dm._has_small_table(dict(run, {small}, is_fresh=true))": False,
        "dm._counts_with_changes(run, dm._new_batch(size=1))": False,
        "dm._counts_with_changes(run, dm._new_batch(size=19999, table_counts=dict(live=1)))": True,
        "dm._counts_with_changes(run, dm._new_batch(size=20000, table_counts=dict(live=1)))": False,
        "dm._choose_ranking(run, dm._new_batch(), dm._new_candidates(size=19999))": "all rows",
        "dm._choose_ranking(run, dm._new_batch(), dm._new_candidates(size=20000))": "repeated keys",
        "dm._choose_ranking(run, dm._new_batch(is_unique=true), dm._new_candidates(size=20000))": "no rows",
        f"dm._rebuilds_indexes({rebuilding}, stored, dm._new_changes(actions=dict(inserted=200000, stale=9)))": False,
        f"dm._rebuilds_indexes({rebuilding}, stored, dm._new_changes(actions=dict(inserted=200001)))": True,
    }
    assert project.evaluate(expected, GIVEN) == expected
