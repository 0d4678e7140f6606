{#- The change set again, where each row that a marker tombstones has first taken the update that its batch brought. -#}
{% macro _with_last_values_sql(run) -%}
    {%- set winners = '(' ~ dedup_merge._winners_sql(run, dedup_merge._rows_before_markers(run)) ~ ')' %}
    {%- set updatable = dedup_merge._names(run.updatable) %}
    select
        changes.action, changes.cause, changes.is_tied, changes.is_winner, changes.remembers
        {%- for column in run.columns + run.dialect.locator %},
        {% if column.name in updatable -%}
        case when updates.action is null then changes.{{ column.slot }} else updates.{{ column.slot }} end as {{ column.slot }}
        {%- else -%}
        changes.{{ column.slot }}
        {%- endif %}
        {%- endfor %}
        {{- dedup_merge._each(dedup_merge._kept_as_sent(run), ', changes.sent_{slot}') | join }}
    from {{ run.changes }} as changes
    left join (
        select * from ({{ dedup_merge._decisions_sql(dict(run, winners=winners, expire_when=none)) }}) as decisions
        where action in ('updated', 'advanced')
    ) as updates on {{ dedup_merge._same_key(run.key, 'changes', 'updates', run.null_columns) }}
{%- endmacro %}


{#- The batch rows of those keys, from the newest ordinary one back. An older marker stays, since it ends the filling. -#}
{% macro _rows_before_markers(run) -%}
    {%- set tombstoned = dedup_merge._changed_keys(run, "action = 'tombstoned' and cause = 'marker'") -%}
    (
        select * from (
            select
                candidate.*,
                bool_or(not candidate.is_marker) over (
                    {{ dedup_merge._partition_by(run.key, 'candidate.{slot}') }} {{ dedup_merge._order_by(dedup_merge._precedence(run)) }}
                ) as is_before
            from {{ dedup_merge._rows_with_keys(run.key, run.suspects, tombstoned, run.null_columns) }} as candidate
        ) as placed
        where is_before
    )
{%- endmacro %}
