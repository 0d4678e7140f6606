"""Cases that need several features at once."""

from harness import thorough, transactional

FEED = {"recency": "v", "delete_when": "s = 'gone'", "change_log_runs": 2}


@transactional
@thorough
def test_a_scope_is_judged_under_a_grace_and_in_each_extract_of_a_stack(project):
    def night(day, last):
        return [(number, number // 20, f"2026-03-0{day}") for number in range(100 + last)]

    options = {"on_absence": "delete", "absence_scope": "shop", "extracted_at": "day"}
    waiting = project.model("id, shop, day date", name="waiting", absence_grace_hours=99, **options)
    stacked = project.model("id, shop, day date", name="stacked", history=True, **options)
    for model in (waiting, stacked):
        model.load(night(1, 20))
    waiting.refuses(night(2, 1), saying=["19 of 20", "(shop=5)", "once their grace is over"])
    saying = ["19 of 20 live keys (95%) are missing from the extract of 2026-03-02", "(shop=5)"]
    stacked.refuses(night(2, 1) + night(3, 20), saying=saying)
    assert stacked.force_as_advised() == {"unchanged": 120, "stale": 101}


def file(day, *ids):
    return [(id_, "a", str(day)) for id_ in ids]


@transactional
@thorough
def test_neither_a_watermark_nor_a_scope_nor_a_wait_stays_frozen(project):
    options = {"extracted_at": "day", "batch_only_columns": "day", "on_absence": "delete"}
    select = "select * from $batch where {{ dedup_merge.new_since('day') }}"
    for name, more in {
        "filtered": {"select": select},
        "scoped": {"absence_scope": "s"},
        "waiting": {"absence_grace_hours": 1},
    }.items():
        orders = project.model("id, s varchar, day date", name, **options, **more)
        orders.load(file("2026-03-02", 1, 2))
        orders.load(file("2062-03-03", 1), dedup_force={name: ["future"]})
        orders.load(file("2026-03-01", 1, 9))
        assert 9 not in orders.ids()
        orders.load(file("2026-03-04", 1, 3))
        orders.load(file("2026-03-05", 1, 3))
        assert orders.ids() == [1, 3]


@thorough
def test_a_view_on_the_change_log_outlives_a_full_refresh(project):
    orders = project.model()
    orders.load([(1, 1, "a")])
    orders.configure(change_log_runs=1)
    project.write("models/history.sql", "select id from {{ dedup_merge.changes(ref('orders')) }}")
    project.passes("run")
    orders.load([(2, 1, "a")])
    assert project.sql("select * from $schema.history") == [(2,)]
    orders.load([(1, 1, "a", 7)], "--full-refresh", columns="id, v, s varchar, extra")
    assert project.sql("select * from $schema.history") == orders.state("changes", "extra") == []


def test_eight_threads_on_a_first_run_do_not_collide(project):
    models = [project.model(name=f"m{n}", reconcile_by="s", **FEED) for n in range(8)]
    for model in models:
        model.send([(1, 1, "a"), (2, 1, "gone")])
    project.passes("run", "--threads", "8")
    assert [(model.ids(), model.log()) for model in models] == [([1], [("applied",)])] * 8
