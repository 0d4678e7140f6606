"""How a watermark reaches the source."""

from harness import smoke, thorough, transactional


@smoke
def test_a_run_reads_the_source_from_a_literal_watermark(project, engine):
    zoned = "timestamp(6) with time zone" if engine == "trino" else "timestamptz"
    kinds = {
        "day date": ("2026-01-08", "2026-01-09", "2026-01-10"),
        f"day {zoned}": tuple(f"2026-01-{day} 10:00:00.000001+05:45" for day in ("08", "09", "10")),
        "day decimal(9, 2)": (-2.5, -1.5, -0.5),
        "day decimal(20, 0)": tuple(str(2**64 + number) for number in range(3)),
    }
    select = "select * from $batch where {{ dedup_merge.new_since('day', lookback=1) }}"
    batches = {
        project.model(f"id, {column}", f"m{number}", select=select): [*enumerate(values), (9, None)]
        for number, (column, values) in enumerate(kinds.items())
    }
    for model, rows in batches.items():
        model.send(rows)
    project.passes("run")
    again = project.passes("run")
    assert [again.counts(model.name) for model in batches] == [{"unchanged": 3}] * len(kinds)
    assert [statement.sql.count("select") for statement in again.labelled("staged")] == [1] * len(kinds)


@transactional
@thorough
def test_a_watermark_with_no_exact_literal_stays_a_subquery(project):
    select = "select * from $batch where {{ dedup_merge.new_since('v', 0) }}"
    orders = project.model("id, v double precision", select=select)
    orders.load([(1, 0.1), (2, 0.30000000000000004)])
    assert orders.load([(3, 0.3), (2, 0.30000000000000004)]) == {"unchanged": 1}
    ancient = project.model("id, v date", "ancient", select=select)
    ancient.load([(1, "-infinity")])
    assert ancient.run() == {"unchanged": 1}
    assert "max(" in ancient.last.labelled("staged")[0]


@smoke
def test_the_newest_extract_is_read_from_a_literal_and_a_call_in_a_comment_is_harmless(project):
    call = "{{ dedup_merge.new_since('%s', 0) }}"
    options = {"extracted_at": "file", "batch_only_columns": "file", "on_absence": "delete"}
    stacked = project.model("id, file", "stacked", select=f"select * from $batch where {call % 'file'}", **options)
    commented = project.model("id, file", "commented", select=f"select * from $batch /* where {call % 'file'} */")
    for rows in ([(1, 7)], [(1, 6), (1, 8)]):
        stacked.send(rows)
        commented.send(rows[:1])
        invocation = project.passes("run")
    assert [invocation.counts(name) for name in ("stacked", "commented")] == [{"unchanged": 1}, {"updated": 1}]
    assert any("(file >= 7 or" in staged for staged in invocation.labelled("staged") if staged.model == "stacked")
