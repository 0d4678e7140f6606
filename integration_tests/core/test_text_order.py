"""Text may order rows only where it sorts as it reads."""

import pytest

from harness import assert_says, thorough, transactional

SORTING = [
    ["09", "10"],
    ["A9", "B1"],
    ["2026-03-01", "2026-03-02"],
    ["2026-03-01 09:00", "2026-03-01 10:00:00.5"],
    ["2026-03-01T09:00:00Z", "2026-03-01T10:00:00Z"],
    ["2026-03-01 09:00:00+02:00", "2026-03-01 10:00:00+02:00"],
]
NOT_SORTING = [
    ["9", "10"],
    ["", "1"],
    ["1.9", "1.10"],
    ["31/01/2026", "01/02/2026"],
    ["2026-03-01T09:00:00", "2026-03-01 10:00:00"],
    ["2026-03-01T10:00:00+02:00", "2026-03-01T09:00:00+00:00"],
    ["2026-03-01T10:00:00Z", "2026-03-01T10:00:00.5Z"],
]


@pytest.mark.linted
def test_the_forms_that_are_taken_and_refused(project):
    for number, (older, newer) in enumerate(SORTING + NOT_SORTING):
        model = project.model("id, v varchar, s varchar", f"m{number}", recency="v")
        model.send([(1, newer, "newer"), (1, older, "older"), (2, None, "newer")])
    invocation = project.dbt("run", "--warn-error")
    for model in project.models[: len(SORTING)]:
        assert model.rows("s") == [("newer",)] * 2
    for model in project.models[len(SORTING) :]:
        assert_says(invocation.nodes[model.name].message, "whose text does not sort as it reads")


@transactional
def test_a_stored_value_that_cannot_be_cast_is_named(project):
    orders = project.model("id, v varchar", recency="v")
    orders.load([(1, "9"), (2, "x")])
    orders.refuses([(1, 10)], columns="id, v", saying="correct 'x' in orders")
    project.sql("update $schema.orders set v = '0' where id = 2")
    assert orders.run() == {"updated": 1}
    assert orders.rows() == [(1, 10), (2, 0)]


@transactional
@thorough
@pytest.mark.parametrize("batch_only", [None, "file"])
def test_the_date_of_an_extract_is_judged_and_cast_too(project, batch_only):
    orders = project.model("id, file varchar", extracted_at="file", on_absence="delete", batch_only_columns=batch_only)
    orders.load([(1, "9")])
    orders.refuses([(2, "10")], saying="dedup_extracted_at names 'file', whose text")
    orders.configure(select="select id, cast(file as integer) as file from $batch")
    assert orders.run() == {"inserted": 1, "deleted": 1}
    assert orders.load([(1, "9")]) == {"stale": 1}
