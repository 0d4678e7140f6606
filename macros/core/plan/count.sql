{#- The second half of `classify`: returns the change set with its figures. -#}
{% macro _with_counts(run, plan, winners, changes) %}
    {% set layout, batch, candidates = plan.layout, plan.batch, plan.candidates %}
    {#- Among new keys with no markers, a row that needed no ranking is inserted. Only the others need counting. -#}
    {% set is_known = candidates.route == 'new_keys' and not run.settings.delete_when
        and winners.unranked is not none %}
    {% set counted = dedup_merge._ranked_changes(run, plan, winners) if is_known else changes.rows %}
    {% set tally = dedup_merge._tally(run, layout, counted) if counted else [] %}
    {% set unranked = winners.unranked if is_known else 0 %}

    {% set table = dedup_merge._action_table() %}
    {% set actions = dict(dict.fromkeys(table, 0), inserted=unranked) %}
    {% set causes = {'marker': 0, 'expiry': 0, 'absence': 0} %}
    {% set nullable = [] %}
    {% for row in tally %}
        {% do actions.update({row.action: actions[row.action] + row.row_count | int}) %}
        {% if table[row.action]['count'] == 'deleted' %}
            {% do causes.update({row.cause: causes[row.cause] + row.row_count | int}) %}
        {% endif %}
        {% do nullable.extend(dedup_merge._columns_with_nulls(layout.key, row)) %}
    {% endfor %}

    {% set batch_keys = candidates.unchanged + unranked + tally | map(attribute='winners') | sum | int %}
    {% set counts = dict.fromkeys(dedup_merge._count_names(), 0) %}
    {% set duplicates = candidates.batch_size - batch_keys %}
    {% do counts.update(unchanged=candidates.unchanged, stale=batch.stale_rows, duplicates=duplicates) %}
    {% for action, entry in table.items() %}
        {% do counts.update({entry['count']: counts[entry['count']] + actions[action]}) %}
    {% endfor %}
    {{ return(dict(
        changes,
        match=changes.match if is_known else dict(changes.match, nullable=layout.key | select('in', nullable) | list),
        actions=actions,
        causes=causes,
        counts=counts,
        live_after=plan.stored.live + counts.inserted + counts.restored - counts.deleted,
        ties=tally | map(attribute='ties') | sum | int,
        thaws=tally | map(attribute='thaws') | sum | int,
        remembers=tally | map(attribute='remembers') | sum | int
    )) }}
{% endmacro %}


{#- The changes that the keys which needed ranking make, or none if no key did. -#}
{% macro _ranked_changes(run, plan, winners) %}
    {% set select = winners.ranked and dedup_merge._decisions_sql(run, plan.layout, plan.candidates, winners.ranked) %}
    {{ return(dedup_merge._cte('changes', select) if select else none) }}
{% endmacro %}


{#- The key's values are counted again, since an absent key may have a NULL where the batch has none. -#}
{% macro _tally(run, layout, rows) %}
    {% set counting %}
        select
            action,
            cause,
            count(*) as row_count,
            count(case when is_tied then 1 end) as ties,
            count(case when thaws then 1 end) as thaws,
            count(case when remembers then 1 end) as remembers,
            count(case when is_winner then 1 end) as winners,
            {{ dedup_merge._value_counts_sql(layout.key) }}
        from {{ rows }}
        group by action, cause
    {% endset %}
    {{ return(dedup_merge._query(run, 'count changes', counting) | list) }}
{% endmacro %}
