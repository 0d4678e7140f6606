"""The models that compete. Each reads the table that the var `batch` names."""

from collections.abc import Mapping
from typing import Any

from benchmarks.data import COLUMNS, KEY, VALUES

BATCH = "{{ target.schema }}.{{ var('batch', 'batch') }}"
DEDUPLICATED = f"""
select {COLUMNS}
from (
    select *, row_number() over (partition by {", ".join(KEY)} order by updated_at desc) as place from {BATCH}
) as ranked
where place = 1
"""
STOCK = ("merge", "delete_insert")


def _same_key(left: str, right: str) -> str:
    return " and ".join(f"{left}.{name} = {right}.{name}" for name in KEY)


def _each(pattern: str, names: tuple[str, ...] = VALUES) -> str:
    return ", ".join(pattern.format(name) for name in names)


DELETE_ABSENT = (
    "delete from {{ this }} where not exists"
    f" (select 1 from {BATCH} as sent where {_same_key('sent', '{{ this.identifier }}')})"
)
HAND_TUNED_MATERIALIZATION = f"""
{{% materialization hand_tuned, default %}}
    {{% call statement('main') %}}
        merge into {{{{ this }}}} as held using ({{{{ sql }}}}) as sent on {_same_key("held", "sent")}
        when matched and sent.updated_at >= held.updated_at
            and ({_each("held.{}")}) is distinct from ({_each("sent.{}")})
            then update set {_each("{0} = sent.{0}")}
        when not matched then insert ({COLUMNS}) values ({_each("sent.{}", KEY + VALUES)})
        {{{{ 'when not matched by source then delete' if target.type == 'duckdb' }}}}
    {{% endcall %}}
    {{{{ run_hooks(post_hooks if target.type != 'duckdb' else []) }}}}
    {{% do adapter.commit() %}}
    {{{{ return({{'relations': [this]}}) }}}}
{{% endmaterialization %}}
"""


def model_sql(contender: str, is_extract: bool, detour: Mapping[str, float] | None = None, **config: Any) -> str:
    """`ours_*` are dedup_merge, `table` rebuilds, and the rest deduplicate by hand and delete in a hook.

    `ours_detour` runs under the thresholds in `detour`.
    """
    select = DEDUPLICATED
    hook = {"post_hook": DELETE_ABSENT} if is_extract else {}
    if contender.startswith("ours"):
        select = f"select * from {BATCH}"
        meta = {
            "dedup_recency": "updated_at",
            "dedup_on_absence": "delete" if is_extract else "ignore",
            "dedup_rebuild_indexes": contender == "ours_rebuild",
            **({"thresholds": detour} if contender == "ours_detour" else {}),
            **config.get("meta", {}),
        }
        config |= {"materialized": "dedup_merge", "meta": meta}
    elif contender in STOCK:
        config |= {"materialized": "incremental", "incremental_strategy": contender.replace("_", "+"), **hook}
    else:
        config |= {"materialized": contender, **(hook if contender == "hand_tuned" else {})}
    settings = ", ".join(f"{name}={value!r}" for name, value in {"unique_key": list(KEY), **config}.items())
    return f"{{{{ config({settings}) }}}}\n{select}"
