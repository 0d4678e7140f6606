"""Recipe 1, as printed, on PostgreSQL's own logical decoding of a table that pgbench writes to."""

import os
import re
import subprocess
from datetime import date, timedelta
from pathlib import Path

from harness import only, rows_sql
from tools import REPOSITORY

pytestmark = only("postgres")
EVENTS = "arrived_on date, lsn bigint, op varchar, id, email varchar, biography varchar"
LONG_TEXT = "repeat(md5(random()::text), 100)"
# pgbench leaves the ids below 200 to the transaction that stays open. A key changes only beside a short text,
# since the feed would not carry a long one over to the new key.
WORKLOAD = f"""
\\set id random(200, 260)
\\set kind random(1, 7)
insert into crm values (:id, 'new', {LONG_TEXT}) on conflict do nothing;
update crm set email = md5(random()::text) where id = :id and :kind <= 2;
update crm set biography = null where id = :id and :kind = 3;
update crm set biography = {LONG_TEXT} where id = :id and :kind = 4;
update crm set email = null where id = :id and :kind = 5;
delete from crm where id = :id and :kind = 6;
update crm set id = nextval('new_ids'), biography = 'moved' where id = :id and :kind = 7;
"""
UNSENT = "unchanged-toast-datum"
VALUES = {"null": None, UNSENT: "__debezium_unavailable_value"}


def events_of(position, change):
    """As Debezium has them: a changed key is a delete and an insert, and a TRUNCATE has no key.
    An unsent value is taken from the old row, if the log has that."""
    kind, _, fields = change.removeprefix("table public.crm: ").partition(": ")
    old, _, new = (dict(re.findall(r"(\w+)\[\w+\]:(\S+)", part)) for part in fields.rpartition("new-tuple:"))
    sent = {name: old.get(name, value) if value == UNSENT else value for name, value in new.items()}
    row = [sent.get(name, "null") for name in ("id", "email", "biography")]
    values = [VALUES.get(value, value.strip("'")) for value in row]
    if old and old["id"] != new["id"]:
        return [(position, "d", old["id"], None, None), (position, "c", *values)]
    return [(position, {"INSERT": "c", "UPDATE": "u", "DELETE": "d", "TRUNCATE": "t"}[kind], *values)]


class Feed:
    def __init__(self, project):
        self.project, self.day, self.landed = project, date(2026, 1, 1), []
        project.write("workload.sql", WORKLOAD)
        project.sql(f"""
            create table crm (id integer primary key, email text, biography text);
            alter table crm alter biography set storage external;
            create sequence new_ids start 1000;
            create table $schema.events as {rows_sql(EVENTS, [])}
        """)
        project.sql("select pg_create_logical_replication_slot('$schema', 'test_decoding', temporary => true)")

    def write(self, transactions):
        target = self.project.engine.target
        address = ["-h", target["host"], "-p", str(target["port"]), "-U", target["user"], target["dbname"]]
        script = ["-n", "-f", self.project.folder / "workload.sql", "-t", str(transactions), "-c", "2"]
        pgbench = Path(os.environ["DEDUP_POSTGRES_BIN"]) / "pgbench"
        subprocess.run([pgbench, *script, f"--random-seed={self.day.day}", *address], check=True, capture_output=True)

    def land(self, replayed=0):
        """Lands what was committed since the last load, after some of what was landed before."""
        self.project.sql("set local synchronous_commit = on; create table flushed (); drop table flushed")
        changes = self.project.sql(
            "select (lsn - '0/0')::bigint, data from pg_logical_slot_get_changes('$schema', null, null)"
            " where data like 'table public.crm:%'"
        )
        events = [event for position, change in changes for event in events_of(position, change)]
        again = self.landed[len(self.landed) - replayed :]
        self.landed += events
        self.day += timedelta(days=3)
        rows = [(self.day, *event) for event in again + events]
        self.project.sql(f"insert into $schema.events {rows_sql(EVENTS, rows)}")


def test_recipe_1_equals_the_source_table(project, database_of_its_own):
    recipe = REPOSITORY / "examples/recipes/models/change_feed/customers.sql"
    project.write("models/customers.sql", recipe.read_text())
    project.write("models/raw_customers.sql", "select * from {{ target.schema }}.events")
    feed = Feed(project)

    def load(replayed=0):
        feed.land(replayed)
        counts = project.passes("run", "--warn-error").counts("customers")
        stored = project.sql("select id, email, biography from $schema.customers order by id")
        assert stored == project.sql("select * from crm order by id")
        return counts

    project.sql(f"insert into crm select id, 'first', {LONG_TEXT} from generate_series(1, 110) as id")
    feed.write(100)
    load()

    connection = project.engine.connect()
    slow = connection.cursor()
    slow.execute("begin; update crm set email = 'slow' where id <= 100; delete from crm where id between 101 and 110")
    for replayed in (0, 150, 0):
        feed.write(100)
        load(replayed)
    slow.execute("commit")
    connection.close()
    counts = load()
    assert (counts["updated"], counts["deleted"]) == (100, 10)
    assert sum(counts.values()) < len(feed.landed) * 0.8

    feed.write(30)
    project.sql("truncate crm")
    feed.write(30)
    assert load(replayed=50)["deleted"] >= 100
    assert set(load(replayed=len(feed.landed))) <= {"unchanged", "stale", "duplicates"}

    # The manual's advice for keys that change beside a long text.
    project.sql("alter table crm replica identity full")
    project.sql("update crm set id = nextval('new_ids') where length(biography) > 3000")
    assert load()["inserted"] > 0

    assert {op for _, op, *_ in feed.landed} == set("cudt")
    assert {None, "moved", VALUES[UNSENT]} < {text for _, op, *_, text in feed.landed if op != "d"}
