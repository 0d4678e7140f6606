"""A stack of extracts fills values as one run for each would, or is refused."""

import itertools

import pytest

import lapses
from harness import assert_says, at, is_lasting, is_of_chunk_2, thorough

FILLED = {"recency": "v", "fill_nulls": "s"}


@thorough
@pytest.mark.parametrize("recency", [None, "v"])
@pytest.mark.parametrize("path", ["small", "sifted"])
def test_extracts_that_a_run_skips_give_the_values_that_one_run_each_would(project, recency, path):
    """A story has a letter for each extract's value, `-` if it was not sent, and `!` for a marker."""
    stories = [story for story in itertools.product("ab-!", repeat=4) if story[-1] != "!"]
    options = {"recency": recency, "fill_nulls": "s", "delete_when": "s = '!'", "path": path}
    options |= {"extracted_at": "file", "batch_only_columns": "file" if recency else "file, v"}
    models = [project.model("id, v, s varchar, file", name, **options) for name in ("in_turn", "stacked", "at_once")]

    def extracts(numbers):
        values = [(id_, number, story[number - 1]) for number in numbers for id_, story in enumerate(stories)]
        return [(id_, number, None if s == "-" else s, number) for id_, number, s in values]

    for model, runs in zip(models, [[[1], [2], [3], [4]], [[1], [1, 2, 3, 4]], [[1, 2, 3, 4]]], strict=True):
        for numbers in runs:
            model.load(extracts(numbers))
    newest = ["".join(story).split("!")[-1].strip("-")[-1:] or None for story in stories]
    assert [model.rows("id, s") for model in models] == [list(enumerate(newest))] * 3


LAPSING = {
    "deleted": {"on_absence": "delete"},
    "tombstoned": {"on_absence": "tombstone", "recency": "v", "path": "sifted"},
    "in scope": {"on_absence": "delete", "absence_scope": "shop", "recency": "v"},
    "where": {"on_absence": "delete", "absence_where": "kind <> 'kept'"},
    "expired": {"expire_when": "kind = 'kept'", "recency": "v"},
    "absent or expired": {"on_absence": "delete", "expire_when": "kind = 'kept'", "remove_as": "tombstone"},
}


@thorough
@pytest.mark.parametrize("options", LAPSING.values(), ids=LAPSING)
def test_a_key_that_a_skipped_extract_would_have_removed_has_lost_its_values(project, options):
    in_turn, *stacked = lapses.play(project, options, "abK- !")
    assert stacked == [in_turn] * 3
    assert (in_turn["ab---"], in_turn["a- --" if "on_absence" in options else "a-K--"]) == ("b", None)


@thorough
@pytest.mark.parametrize("wrong", ["cut off", "all closed"])
def test_a_wrong_extract_in_a_stack_meets_the_brake_before_it_takes_the_filled_values(project, wrong):
    options = {"on_absence": "delete", "expire_when": "state = 'closed'", "extracted_at": "file", "fill_nulls": "s"}
    orders = project.model("id, s varchar, state varchar, file", **options)
    first, last = ([(id_, s, "open", file) for id_ in range(30)] for file, s in [(1, "a"), (4, None)])
    closed = [(id_, None, "closed", file) for id_ in range(30, 60) for file in (2, 3, 4)]
    second = [(id_, None, "open" if id_ < 5 else "closed", 2) for id_ in range(5 if wrong == "cut off" else 30)]
    third = [(id_, None, "open", 3) for id_ in range(30)]
    orders.load(first)
    said = ["25 of 30 live keys (83.3%) would lose their filled values", "extract of 2", "(id=5)", "leave it out"]
    orders.refuses(second + third + last + closed, saying=said)
    orders.send(third + last + [row for row in closed if row[-1] > 2])
    assert "brake" not in project.passes("run", variables={"dedup_plan": True}).output
    orders.send(second + third + last + closed)
    assert orders.run(dedup_force={"orders": ["brake"]})["updated"] == 25
    assert orders.rows("s") == [("a",)] * 5 + [(None,)] * 25


SHOPS = {"absence_scope": "shop"}
STORED, BACK = (5, "a", "A"), (9, None, "A")
# name: options, the version, value and shop of key 1 in each extract, or else the shop whose extract lacks it.
# Last comes its value after one run for each.
DOUBTS = {
    "a predicate on a filled column": ({"absence_where": "s = 'a'"}, [(6, None, "A"), "A"], None),
    "a predicate after a stale row": ({"absence_where": "shop = 'A'"}, [(0, None, "B"), "A"], None),
    "missing where a stale row was": (SHOPS, [(0, None, "B"), "B"], "a"),
    "missing where the stored row is": (SHOPS, [(0, None, "B"), "A"], None),
    "missing in a scope that was not stored": ({**SHOPS, "ignore_changes_in": "shop"}, [(5, None, "B"), "B"], "a"),
    "missing in a scope that was kept": ({**SHOPS, "ignore_changes_in": "shop"}, [(5, None, "B"), "A"], None),
    "missing in a scope that was filled": ({**SHOPS, "fill_nulls": ["s", "shop"]}, [(6, None, None), "A"], None),
}


def shops_model(project, **options):
    dated = {"on_absence": "delete", "extracted_at": "file", "batch_only_columns": "file"}
    return project.model("id, v, s varchar, shop varchar, file", **FILLED | dated | options)


def files_with(skipped):
    """Each shop has another key in each of its extracts. The first and the last date have all shops."""
    story = [STORED, *skipped, BACK]
    shops = ["A", "B", *([None] if any(told[-1] is None for told in skipped) else [])]
    files = []
    for file, told in enumerate(story, 1):
        present = shops if told in (STORED, BACK) else told[-1:]
        others = [(10 + shops.index(shop), file, "other", shop, file) for shop in present]
        files.append(others if told in shops else [*others, (1, *told, file)])
    return files


def stacked(files):
    return [row for rows in files for row in rows]


@thorough
@pytest.mark.parametrize(("options", "skipped", "in_turn"), DOUBTS.values(), ids=DOUBTS)
def test_a_value_that_depends_on_a_row_which_was_never_stored_is_refused(project, options, skipped, in_turn):
    orders, files = shops_model(project, change_log_runs=1, **options), files_with(skipped)
    orders.load(files[0])
    orders.refuses(stacked(files), saying=["may have lost a filled value", "For example: (id=1)", "one run at a time"])
    orders.force_as_advised()
    assert orders.rows("s", "id = 1") == [("a",)]
    orders.operate("undo")
    for rows in files[1:]:
        orders.load(rows)
    assert orders.rows("s", "id = 1") == [(in_turn,)]


@thorough
def test_a_doubt_passes_where_no_value_depends_on_it(project):
    orders = shops_model(project, absence_where="s = 'a'")
    orders.load([*stacked(files_with([(6, None, "A"), "A"])), (1, 8, "c", "A", 4)])
    assert orders.rows("s", "id = 1") == [("c",)]


@thorough
def test_a_doubt_about_the_last_values_before_a_marker_is_refused(project):
    orders = shops_model(project, **SHOPS, delete_when="s = '!'", remove_as="tombstone")
    files = files_with([(0, None, "B"), "A"])
    orders.load(files[0])
    orders.refuses([*stacked(files), (1, 10, "!", "A", 4)], saying="may have lost a filled value")


@thorough
@pytest.mark.parametrize("newer", ["other", "!"], ids=["stored", "deleted"])
def test_a_skipped_extract_of_stale_rows_may_not_bring_its_scope(project, newer):
    orders = shops_model(project, **SHOPS, delete_when="s = '!'")
    orders.load([(1, 5, "a", "A", 1), (9, 5, newer, "A", 1)])
    batch = [(9, 2, "old", "A", 2), (1, 6, None, "A", 3), (9, 6, "other", "A", 3)]
    orders.refuses(batch, saying="may have lost a filled value")
    orders.force_as_advised()
    assert orders.rows("id, s") == [(1, "a"), (9, "other")]


@thorough
def test_a_stored_row_expires_in_the_first_skipped_extract_unless_that_replaces_it(project):
    models = [shops_model(project, name=name, on_absence=None) for name in ("in_turn", "stacked")]
    files = [[(2, 2, None, "B", 2)], [(1, 3, None, "B", 3), (2, 3, None, "B", 3)]]
    for model, batches in zip(models, [files, [stacked(files)]], strict=True):
        model.load([(1, 1, "a", "A", 1), (2, 1, "a", "A", 1)])
        model.configure(expire_when="shop = 'A'")
        for batch in batches:
            model.load(batch)
        assert model.rows("id, s") == [(1, None), (2, "a")]


def three_keys(*values, first=1):
    return [(id_, file, s, "A", file) for file, s in enumerate(values, first) for id_ in (1, 2, 3)]


@thorough
def test_no_kill_of_a_model_with_chunks_loses_the_values_of_a_stack(project):
    orders = shops_model(project, chunk_size=1)
    orders.load(three_keys("0"))
    for number in itertools.count(1):
        orders.send(three_keys(str(number), None, first=2 * number))
        was_killed = project.is_killed("run", when=lambda kill, number=number: at(number, kill, is_lasting))
        orders.run()
        assert orders.rows("s") == [(str(number),)] * 3
        if not was_killed:
            break
    orders.load(three_keys("last", None, first=2 * number + 2))
    assert_says(orders.last.output, "the run is not chunked, since extracts that it skips may fill values")


@thorough
def test_after_a_stop_a_batch_without_the_stopped_extract_is_refused(project):
    orders = shops_model(project, chunk_size=1, on_absence=None)
    orders.load(three_keys("a"))
    orders.send(three_keys("b", first=2))
    assert project.is_killed("run", when=lambda kill: at(1, kill, is_of_chunk_2))
    for batch in ([], three_keys(None, first=3)):
        orders.refuses(batch, saying=["run 2 stopped between its chunks", "(file=2)", "Load that extract again"])
    orders.load(three_keys("b", None, first=2))
    assert orders.rows("v, s") == [(3, "b")] * 3
    orders.send(three_keys("c", first=4))
    assert project.is_killed("run", when=lambda kill: at(1, kill, is_of_chunk_2))
    orders.refuses(three_keys(None, first=5), saying="the batch lacks its extract")
    orders.force_as_advised()
    assert sorted(orders.rows("v, s")) == [(5, "b"), (5, "b"), (5, "c")]


@thorough
@pytest.mark.parametrize("history", [False, True])
def test_an_extract_that_stopped_between_its_chunks_gives_its_values_in_the_next_stack(project, history):
    dated = "select id, v, s, shop, timestamp '2025-12-31' + file * interval '1' day as file from $batch"
    orders = shops_model(project, chunk_size=1, history=history, select=dated)
    orders.load(three_keys("a"))
    orders.send(three_keys("a", "b"))
    assert project.is_killed("run", when=lambda kill: at(1, kill, is_of_chunk_2))
    orders.load(three_keys("a", "b", None))
    assert orders.rows("v, s") == [(3, "b")] * 3
    if history:
        (relation,) = project.histories([orders])
        versions = project.sql(f"select id, extract(day from _valid_from), s from {relation} order by id, v")
        assert versions == [(id_, *version) for id_ in (1, 2, 3) for version in [(1, "a"), (2, "b")]]


@thorough
@pytest.mark.parametrize(("winner", "versions"), [("earliest", (1, 2, 3)), ("latest", (3, 2, 1))])
def test_a_skipped_row_that_would_have_won_gives_its_value_and_not_its_version(project, winner, versions):
    orders = project.model("id, v, s varchar, file", winner=winner, extracted_at="file", **FILLED)
    orders.load(list(zip([1] * 3, versions, ["y", "z", None], [1, 2, 3], strict=True)))
    assert orders.rows("v, s") == [(versions[-1], "y")]
