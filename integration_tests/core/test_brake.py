"""The one brake on all removals that the source did not spell out."""

import pytest

from harness import assert_says, smoke, thorough, transactional
from tools import REPOSITORY


def rows(numbers, v=1, s="a"):
    return [(number, v, s) for number in numbers]


@transactional
def test_a_few_keys_may_expire_on_a_day_without_rows(project):
    orders = project.model(expire_when="id < {{ var('oldest', 0) }}")
    orders.load(rows(range(5)))
    assert orders.load([], oldest=2) == {"deleted": 2}


@smoke
@pytest.mark.linted
@thorough
def test_one_scope_that_is_cut_off_is_refused(project):
    def shops(last):
        return [(number, number // 100, "a") for number in range(500 + last)]

    orders = project.model("id, shop, s varchar", on_absence="delete", absence_scope="shop")
    orders.load(shops(100))
    saying = ["99 of 100 live keys (99%) in scope", "the limit for one scope is 50%", "(shop=5)", "(id=501)"]
    orders.refuses(shops(1), saying=saying)
    assert "ignore" not in orders.last.output and "shop" not in orders.log("reason")[-1][0]
    orders.refuses(shops(1), "--full-refresh", saying=["99 of 100 live keys (99%) would be lost", "(shop=5)"])
    assert orders.load(shops(50)) == {"deleted": 50, "unchanged": 550}
    orders.configure(max_absent_fraction=0.8)
    assert orders.load(shops(10), dedup_plan=True)["deleted"] == 40 and "No check would" in orders.last.output
    orders.refuses(shops(9), saying="the limit for one scope is 80%")
    assert orders.force_as_advised() == {"deleted": 41, "unchanged": 509}


@transactional
def test_a_scope_that_the_batch_does_not_bring_may_expire_whole(project):
    orders = project.model("id, day", on_absence="delete", absence_scope="day", expire_when="day < {{ var('d', 0) }}")
    orders.load([(number, number // 20) for number in range(200)])
    assert orders.load([(200, 10)], d=1) == {"inserted": 1, "deleted": 20}


@smoke
@pytest.mark.linted
def test_a_full_refresh_is_judged_by_the_keys_that_it_loses(project):
    orders = project.model(recency="v", delete_when="s = 'gone'", remove_as="tombstone")
    orders.load(rows(range(100)))
    saying = ["50 of 100 live keys (50%) would be lost in the full refresh", "(id=0)", "full_refresh: false"]
    orders.refuses(rows(range(50, 150)), "--full-refresh", saying=saying)
    assert orders.force_as_advised("--full-refresh") == {"inserted": 100}
    orders.load(rows(range(50, 80), 2, "gone"))
    spelled_out = rows(range(80, 110), 2, "gone") + rows(range(110, 150))
    assert orders.load(spelled_out, "--full-refresh", "--warn-error") == {"inserted": 40, "unchanged": 30}
    assert orders.log("kind, live_before, live_after")[-1] == ("full_refresh", 0, 40)
    orders.configure(config={"full_refresh": False})
    assert orders.load([], "--full-refresh") == {} and len(orders.rows()) == 40


@transactional
@thorough
def test_a_full_refresh_finds_its_keys_again_under_another_key_or_type(project):
    orders = project.model(on_absence="delete")
    orders.load(rows(range(30)))
    orders.refuses([], "--full-refresh", saying="the batch is empty, so 30 of 30")
    for key, select in [
        ("id", "cast(id as varchar) as id, v"),
        ("hashed", "{{ dedup_merge.hash_columns('id') }} as hashed, id, v"),
        ("id", "id, v"),
    ]:
        orders.configure(key=key, select=f"select {select} from $batch")
        orders.refuses(rows(range(15, 45)), "--full-refresh", saying="15 of 30")
        assert orders.load(rows(range(30)), "--full-refresh") == {"inserted": 30}
    orders.configure(key="number", select="select id as number from $batch")
    orders.refuses(rows(range(30)), "--full-refresh", saying="share no key")
    assert orders.force_as_advised("--full-refresh") == {"inserted": 30}


@smoke
@pytest.mark.linted
def test_yesterdays_file_is_refused(project):
    orders = project.model(recency="v", on_absence="tombstone")
    yesterday = rows([1, 2])
    orders.load(yesterday)
    orders.load(rows([1, 3], 2))
    orders.refuses(yesterday, saying=["looks like an old extract", "(id=1)", "restores 1 key, and finds 1 absent"])
    assert orders.load(rows([1]) + rows([3], 2)) == {"stale": 1, "unchanged": 1}
    assert orders.load(rows([1]) + rows([3], 2) + rows([4], 3)) == {"stale": 1, "unchanged": 1, "inserted": 1}
    assert orders.load(rows([1]) + rows([3], 3)) == {"stale": 1, "updated": 1, "deleted": 1}
    orders.refuses(yesterday, saying="guard brake")
    assert orders.force_as_advised() == {"stale": 1, "restored": 1, "deleted": 1}


@transactional
def test_later_rows_are_no_old_file_where_the_earliest_wins(project):
    orders = project.model(recency="v", winner="earliest", on_absence="delete")
    orders.load(rows([1]))
    assert orders.load(rows([1, 2], 2)) == {"stale": 1, "inserted": 1}


@transactional
def test_the_advice_on_a_filtered_select_names_a_page_that_has_it(project):
    orders = project.model(on_absence="delete")
    orders.load(rows(range(20)))
    orders.refuses(rows([0, 1]), saying=["Do not force a SELECT that filters its source", "removes all 18 of them"])
    assert_says(orders.last.output, 'See "A filtered SELECT with deletes" in docs/migration.md')
    assert "## A filtered SELECT with deletes" in (REPOSITORY / "docs/migration.md").read_text()
