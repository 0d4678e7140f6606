"""Names, defaults and types as real tables have them."""

from harness import not_on_ducklake, only


def test_long_model_names_that_differ_only_at_the_end(project):
    models = [project.model(name="x" * 62 + end, recency="v", delete_when="s = 'gone'") for end in "ab"]
    models[0].send([(1, 5, "gone")])
    models[1].send([(2, 5, "a")])
    project.passes("run")
    for model in models:
        model.send([(1, 1, "late")])
    project.passes("run")
    assert [model.ids() for model in models] == [[], [1, 2]]


@only("postgres")
def test_few_float_digits_hide_no_change(project):
    orders = project.model("id, x float8[]", config={"pre_hook": "set extra_float_digits = 0"})
    orders.load([(1, "{0.3}")])
    assert orders.load([(1, "{0.30000000000000004}")]) == {"updated": 1}


@only("duckdb")
@not_on_ducklake("collations")
def test_a_default_may_hold_any_word(project):
    project.sql("""
        create table $schema.orders (
            id integer, "x COLLATE y" varchar default 'a COLLATE b, c', s varchar default lower(' GENERATED ALWAYS '),
            t varchar default ('a' collate nocase), k varchar collate nocase default 'it''s'
        )
    """)
    columns = [("id", "integer"), *((name, "varchar") for name in ("x COLLATE y", "s", "t", "k"))]
    orders = project.model(columns, key=["t", "k"])
    assert orders.load([(1, "x", "s", "a", "k"), (2, "x", "s", "A", "k")]) == {"inserted": 2}
    assert orders.load([(1, "x", "new", "a", "K")]) == {"updated": 1}
    assert orders.rows("id, s") == [(1, "new"), (2, "s")]


@only("postgres")
def test_a_type_without_equality_is_no_key(project):
    project.model("id json").refuses([("{}",)], saying="whose type json cannot be compared")
