"""Names, hashes and JSON that later runs read back. Every dbt must make the very same, so they are pinned here."""

import hashlib
import json

import pytest

from harness import only, smoke

pytestmark = [only("duckdb"), smoke]
# By code points É comes before à, and in lower case after it.
COLUMNS = [("É", "integer"), ("à", "varchar"), ("Z😀", "integer"), ("v", "integer")]
KEY = ["É", "à", "Z😀"]


def md5(text):
    return hashlib.md5(text.encode()).hexdigest()


def test_a_long_name_is_cut_at_a_whole_character(project):
    kept = {"o" * 47: None, "o" * 48: 34, "é" * 23: None, "é" * 24: 17, "o" + "é" * 24: 17, "~ %" + "😀" * 12: 10}
    expected = {
        f"dm._side_name({{'identifier': '{name}'}})": (f"{name[:count]}_{md5(name)[:12]}" if count else name)
        + "__dedup_"
        for name, count in kept.items()
    }
    assert project.evaluate(expected) == expected


def test_the_key_is_remembered_in_one_order(project):
    orders = project.model(COLUMNS, key=KEY, recency="v", delete_when="v = 2")
    orders.load([(1, "a", 3, 1)])
    orders.load([(1, "a", 3, 2)])
    assert orders.state("deletes", "key_1, key_2, key_3") == [(3, "a", 1)]
    assert r'"key": ["Z\ud83d\ude00", "\u00e0", "\u00c9"]' in orders.log("shape")[-1][0]


def test_a_digest_keeps_its_order_through_a_rename(project):
    orders = project.model(COLUMNS, key=KEY)
    orders.load([(1, "a", 3, 1)])
    orders.operate("erase", key={"É": 1, "à": "a", "Z😀": 3})
    families = r'{"z\ud83d\ude00": "integer", "\u00e0": "text", "\u00e9": "integer"}'
    assert orders.state("erased", "digest, key_columns") == [(md5("erased,(3),(a),(1)"), families)]

    orders.operate("rename", columns={"É": "a"})
    assert orders.state("erased", "key_columns") == [(families.replace(r"\u00e9", "a"),)]
    orders.configure(key=["a", "à", "Z😀"])
    assert orders.load([(1, "a", 3, 2)], columns=[("a", "integer"), *COLUMNS[1:]]) == {"stale": 1}


@pytest.mark.parametrize(
    ("options", "pinned"),
    [
        ({}, "e999f680fa55b9623397e2a4ac7502f1"),
        ({"recency": "v", "delete_when": "\"à\" = 'it''s'", "valid_from": "day"}, "31798407e42e90aa378b29734647c082"),
    ],
    ids=["plain", "with_options"],
)
def test_a_history_logs_the_same_hashes(project, options, pinned):
    orders = project.model([*COLUMNS, ("day", "date")], key=KEY, history=True, **options)
    orders.load([(1, "a", 3, 1, "2026-01-01")])
    shape = json.loads(orders.log("shape")[-1][0])
    assert shape["definition"] == md5("False")
    assert shape["timeline"]["columns"] == md5(json.dumps([name for name, _ in COLUMNS] + ["day"]))
    assert shape["timeline"]["options"] == pinned
