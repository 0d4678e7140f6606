"""Roles, grants and publications."""

import re

import pytest

from harness import assert_says, only

pytestmark = only("postgres")
STATEFUL = {"recency": "v", "delete_when": "s = 'gone'", "change_log_runs": 1, "reconcile_by": "s"}


@pytest.fixture
def role(project):
    """Makes roles that may log in and use the schema."""
    made = []

    def make(name):
        made.append(f"{project.schema}_{name}")
        project.sql(f"create role {made[-1]} login; grant all on schema $schema to {made[-1]}")
        return made[-1]

    yield make
    for name in made:
        project.sql(f"drop owned by {name} cascade; drop role {name}")


def readable_by(project, role):
    tables = project.sql(f"""
        select relname from pg_class where relnamespace = '$schema'::regnamespace and relkind = 'r'
            and has_table_privilege('{role}', oid, 'select')
    """)
    return sorted(name.removeprefix("orders__dedup_") for (name,) in tables)


def test_state_is_no_more_readable_than_its_model(project, role):
    analyst, intern, auditor = role("analyst"), role("intern"), role("auditor")
    project.sql(f"alter default privileges in schema $schema grant select on tables to {analyst}, {intern}")
    orders = project.model(**STATEFUL)
    orders.load([(1, 1, "a")])
    project.sql("grant select on $schema.orders__dedup_changes to public")
    assert readable_by(project, intern) == ["changes", "groups", "orders", "runs"]

    orders.configure(config={"grants": {"select": [analyst.upper(), auditor], "insert": [intern]}})
    orders.load([(1, 2, "gone")])
    assert readable_by(project, intern) == ["runs"]
    assert readable_by(project, analyst) == ["changes", "deletes", "groups", "orders", "runs"]
    assert readable_by(project, auditor) == ["orders"]


SEEN = {**STATEFUL, "history": True, "valid_from": "day", "select": "select *, date '2026-03-01' as day from $batch"}
PER_TENANT = [
    "alter table {{ this }} enable row level security",
    "drop policy if exists own on {{ this }}; create policy own on {{ this }} using (s = current_user)",
]


@pytest.mark.parametrize(
    "hooks",
    [
        PER_TENANT,
        [{"sql": sql, "transaction": False} for sql in PER_TENANT],
        ["revoke select on {{ this }} from $schema_tenant; grant select (id) on {{ this }} to $schema_tenant"],
        ["revoke select on {{ this }} from $schema_tenant"],
    ],
    ids=["row security", "outside hook", "column grants", "revoked"],
)
def test_state_is_no_more_readable_than_the_post_hooks_leave_the_model(project, role, hooks):
    tenant = role("tenant")
    project.sql(f"alter default privileges in schema $schema grant select on tables to {tenant}")
    project.model(**SEEN, config={"post_hook": hooks}).load([(1, 1, "another tenant"), (2, 1, "gone")])
    assert set(readable_by(project, tenant)) - {"orders"} == {"runs"}


def test_only_who_may_write_the_model_reads_digests_and_batch_only_columns(project, role):
    reader, loader = role("reader"), role("loader")
    project.sql(f"alter default privileges in schema $schema grant select on tables to {reader}")
    project.sql(f"alter default privileges in schema $schema grant all on tables to {loader}")
    orders = project.model(quarantine_when={"bad": "v < 0"})
    orders.load([(1, -1, "a")])
    assert readable_by(project, reader) == ["held", "orders", "runs"]
    orders.operate("erase", key=2)
    assert readable_by(project, reader) == ["held", "orders", "runs"]
    orders.configure(batch_only_columns="ssn")
    orders.load([(1, -1, "a", "123")], columns="id, v, s varchar, ssn varchar")
    assert readable_by(project, reader) == ["orders", "runs"]
    assert readable_by(project, loader) == ["erased", "held", "orders", "runs"]

    orders.configure(batch_only_columns=None)
    project.sql(f"grant select on $schema.orders__dedup_held to {reader}")
    orders.load([], columns="id, v, s varchar")
    assert readable_by(project, reader) == ["orders", "runs"]


def test_an_erase_fails_where_a_policy_could_hide_a_row(project, role):
    owner = role("owner")
    project.write_profile("tests", user=owner)
    orders = project.model(select="select 1 as id, 'another tenant' as s", config={"post_hook": PER_TENANT})
    orders.run()
    project.sql("alter table $schema.orders force row level security")
    said = orders.operate("erase", key=1, saying="row security may hide rows of orders")
    assert orders.ids() == [1]
    project.sql(re.search("the owner after: (.*)", said)[1])
    orders.operate("erase", key=1)
    assert orders.ids() == []


def test_a_full_refresh_keeps_the_tables_own_policies_and_partitions_or_is_refused(project):
    project.sql("""
        create table $schema.parted (id integer, v integer, s varchar) partition by range (id);
        create table $schema.low partition of $schema.parted for values from (0) to (10);
        create table $schema.guarded (like $schema.parted);
        alter table $schema.guarded enable row level security;
        create policy own on $schema.guarded using (s = current_user)
    """)
    for name, kept, saying in [
        ("parted", "select 1 from $schema.low", "its partitions"),
        ("guarded", "select 1 from pg_policies where schemaname = '$schema'", "its row security, the policy own"),
    ]:
        orders = project.model(name=name)
        orders.load([(1, 1, "a")])
        assert orders.load([(2, 1, "a")], "--full-refresh") == {"inserted": 1}
        assert (orders.ids(), project.sql(kept)) == ([2], [(1,)])
        orders.refuses([(2, 1)], "--full-refresh", columns="id, v", saying=["must be dropped", saying])
        assert orders.force_as_advised("--full-refresh") == {"inserted": 1}


def test_state_is_guarded_before_the_first_chunk_commits(project, role):
    intern = role("intern")
    project.sql(f"alter default privileges in schema $schema grant select on tables to {intern}")
    orders = project.model(**STATEFUL, chunk_size=1, config={"grants": {"select": []}, "post_hook": "select 1 / 0"})
    orders.send([(1, 1, "a"), (2, 1, "gone")])
    project.fails("run", saying="division by zero")
    assert orders.ids() == [1]
    assert not {"changes", "deletes", "groups"} & set(readable_by(project, intern))


def test_a_role_with_grants_but_no_ownership_loads_the_table(project, role):
    loader = role("loader")
    project.sql("create table $schema.orders (id integer, v integer, s varchar); create index on $schema.orders (s)")
    orders = project.model(**STATEFUL, rebuild_indexes=True)
    project.write_profile("tests", user=loader)

    def load(rows, *flags, columns="id, v, s varchar"):
        orders.send(rows, columns)
        project.sql(f"grant all on all tables in schema $schema to {loader}")
        return orders.run(*flags)

    assert load([(1, 1, "a"), (2, 1, "a")], "--warn-error") == {"inserted": 2}
    assert_says(orders.last.output, "only the owner of the table can add one")
    assert load([(1, 2, "b"), (2, 2, "gone")], columns="id, v bigint, s varchar") == {"updated": 1, "deleted": 1}
    assert orders.rows() == [(1, 2, "b")]
    assert load([(2, 1, "a")], "--full-refresh") == {"inserted": 1}
    assert load([(2, 1, "a")]) == {"unchanged": 1}


@pytest.mark.parametrize(
    "hook, options", [("set role", {}), ("set local role", {"chunk_size": 1})], ids=["plain", "chunked"]
)
def test_a_role_that_a_hook_sets_lasts_to_the_end(project, role, hook, options):
    owner, login = role("owner"), role("login")
    project.sql(f"alter role {login} noinherit; grant {owner} to {login}")
    orders = project.model(
        select="select * from (values (1, {{ var('v') }}), (2, 1)) as sent (id, v)",
        row_checks={"positive": "v > 0"},
        config={"pre_hook": f"{hook} {owner}"},
        **options,
    )
    project.write_profile("tests", user=login)
    assert orders.run(v=1) == {"inserted": 2}
    project.fails("run", variables={"v": -1}, saying="dedup_row_checks.positive is false for 1 row")
    assert orders.log() == [("applied",), ("refused",)]


def test_a_publication_for_all_tables(project, database_of_its_own):
    project.sql("create publication everything for all tables")
    orders = project.model(
        "id, v, s varchar, file", **STATEFUL, chunk_size=1, extracted_at="file", remove_as="tombstone"
    )
    orders.load([(1, 1, "a", 1), (2, 1, "a", 1)])
    assert orders.load([(1, 2, "b", 2), (2, 2, "gone", 2)], "--warn-error") == {"updated": 1, "deleted": 1}
    assert_says(orders.last.output, "gets replica identity full")
    orders.operate("undo")
    orders.run()
    assert_says(orders.operate("purge", older_than_days=0), "tombstones 1 remembered deletes 1 change log rows 4")
    assert orders.rows("id, s") == [(1, "b")]


def test_a_role_needs_no_right_to_the_states_schema_unless_its_state_is_there(project, role):
    loader = role("loader")
    project.model(name="apart", state_in="own_schema").load([(1, 1, "a")])
    owned = project.model(name="owned")
    owned.load([(1, 1, "a")])
    project.sql(f"grant all on all tables in schema $schema to {loader}")
    orders = project.model(**STATEFUL)
    orders.send([(1, 1, "a")])
    project.sql(f"grant select on {orders.batch} to {loader}")
    project.write_profile("tests", user=loader)
    assert orders.run() == {"inserted": 1}
    project.fails("run", "-s", "apart", saying="permission denied for schema")

    project.sql(f"grant all on schema $schema__dedup to {loader}")
    for model, saying in [(orders, "moving 3 state tables"), (owned, "when its owner runs the model")]:
        model.configure(state_in="own_schema")
        assert model.run() == {"unchanged": 1}
        assert_says(model.last.output, saying)
