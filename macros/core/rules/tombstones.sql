{#- The change set again, where each row that a marker tombstones has first taken the update that its batch brought. -#}
{% macro _with_last_values_sql(run, layout, candidates, changes) %}
    {% set earlier = dedup_merge._rows_before_markers(run, layout, candidates, changes) %}
    {% set winning = dedup_merge._cte('winners', dedup_merge._winners_sql(run, layout, candidates, earlier)) %}
    {% set decisions = dedup_merge._cte('decisions', dedup_merge._decisions_sql(run, layout, candidates, winning)) %}
    {% set updatable = dedup_merge._names(layout.updatable) %}
    {% set updated = 'case when updates.action is null then changes.{0} else updates.{0} end as {0}' %}
    {% set values = [] %}
    {% for column in layout.located %}
        {% do values.append((updated if column.name in updatable else 'changes.{0}').format(column.slot)) %}
    {% endfor %}
    {% set own = dedup_merge._each(dedup_merge._kept_as_sent(run, layout), 'changes.sent_{slot}') %}
        select
            changes.action, changes.cause, changes.is_tied, changes.thaws, changes.is_winner, changes.remembers,
            {{ dedup_merge._lines(values + own) }}
        from {{ changes.rows }} as changes
        left join {{ dedup_merge._subset('updates', decisions, "action in ('updated', 'advanced')") }} as updates
            on {{ dedup_merge._same_key_sql(changes.match, 'changes', 'updates') }}
{% endmacro %}


{#- The batch's rows of those keys, from the newest ordinary one back. An older marker stays: it ends the filling. -#}
{% macro _rows_before_markers(run, layout, candidates, changes) %}
    {% set is_marked = "action = 'tombstoned' and cause = 'marker'" %}
    {% set keys = dedup_merge._keys_of('tombstoned_keys', layout.key, changes.rows, is_marked, false) %}
    {% set placing %}
        select
            candidate.*,
            {{ dbt.bool_or('not candidate.is_marker') }} over (
                {{ dedup_merge._partition_by(layout.key, 'candidate.{slot}') }}
                {{ dedup_merge._order_by(dedup_merge._precedence(run, layout)) }}
            ) as is_before
        from {{ dedup_merge._rows_with_keys('tombstoned', changes.match, candidates.rows, keys) }} as candidate
    {% endset %}
    {{ return(dedup_merge._subset('before_markers', dedup_merge._cte('placed', placing), 'is_before')) }}
{% endmacro %}
