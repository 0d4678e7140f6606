{#- Writes the change set: a row for each winner and each stored row to remove, with its `action`, the `cause`
    of a removal, and the row as it will be. -#}
{% macro _classify(run) %}
    {% do dedup_merge._announce(run, 'classifying') %}
    {% set is_bulk_load = run.suspect_rows >= run.sizes.large_batch and not run.expire_when and (run.is_fresh or dedup_merge._has_only_new_keys(run)) %}
    {% set deciding = dict(run, is_fresh=true) if is_bulk_load else run %}
    {% set decisions = dedup_merge._decisions_sql(deciding) %}
    {#- A change set that follows from scratch tables alone stays a query where storing it would be dear. -#}
    {% if is_bulk_load %}
        {% do run.update(changes='(' ~ decisions ~ ')') %}
    {% elif run.absent and not run.settings.absence_where %}
        {% do run.update(changes='(' ~ decisions ~ '\nunion all\n' ~ dedup_merge._removals_sql(run, run.absent, run.settings.on_absence, 'absence') ~ ')') %}
    {% else %}
        {% do dedup_merge._store_changes(run, decisions) %}
    {% endif %}

    {% if is_bulk_load and not run.settings.delete_when %}
        {#- A row that did not need ranking is inserted, so only the others need counting. -#}
        {% set unranked = {'action': 'inserted', 'row_count': run.unranked_rows, 'winners': run.unranked_rows, 'ties': 0, 'remembers': 0} %}
        {% set ranked = dedup_merge._tally(run, '(' ~ dedup_merge._decisions_sql(dict(deciding, winners=run.ranked)) ~ ')') if run.ranked else [] %}
        {% do dedup_merge._count_changes(run, [unranked] + ranked) %}
    {% else %}
        {% set tally = dedup_merge._tally(run, run.changes) %}
        {% set nullable = [] %}
        {% for row in tally %}
            {% do nullable.extend(dedup_merge._columns_with_nulls(run.key, row)) %}
        {% endfor %}
        {#- An absent key may have a NULL where the batch has none. -#}
        {% do run.update(null_columns=run.key | select('in', nullable) | list) %}
        {% do dedup_merge._count_changes(run, tally) %}
    {% endif %}
    {% if run.settings.remove_as == 'tombstone' and run.causes.marker and run.counts.duplicates %}
        {% do run.update(changes=dedup_merge._scratch(run, 'last_values', dedup_merge._with_last_values_sql(run))) %}
    {% endif %}
{% endmacro %}


{#- Such a batch is classified as a first load is. Finding out takes keys alone, and is tried only if a sample had none that is stored. -#}
{% macro _has_only_new_keys(run) %}
    {% if not run.looks_new or run.remembered_deletes %}
        {{ return(false) }}
    {% endif %}
    {% set known = dedup_merge._rows_with_keys(run.key, run.suspects, run.table_rows, run.null_columns) %}
    {{ return(not dedup_merge._count(known)) }}
{% endmacro %}


{% macro _store_changes(run, decisions) %}
    {% do run.update(changes=dedup_merge._scratch(run, 'changes', decisions, ['dedup_expire_when'] if run.expire_when else [])) %}
    {% if run.judges_absence %}
        {% set absent = dedup_merge._rows_without_keys(
            run.key, dedup_merge._rows_in_scope(run, run.stored), dedup_merge._changed_keys(run, 'true'), run.null_columns
        ) %}
        {% do dedup_merge._add_removals(run, absent, run.settings.on_absence, 'absence', ['dedup_absence_where'] if run.settings.absence_where else []) %}
    {% endif %}
    {% if run.expire_when and not run.is_fresh %}
        {% set expired = dedup_merge._rows_without_keys(run.key, dedup_merge._expired_rows(run), dedup_merge._changed_keys(run, "action <> 'stale'")) %}
        {% do dedup_merge._add_removals(run, expired, run.settings.remove_as, 'expiry', ['dedup_expire_when']) %}
    {% endif %}
{% endmacro %}


{% macro _add_removals(run, rows, policy, cause, options) %}
    {% set insert %}
        insert into {{ run.changes }} (action, cause, is_tied, is_winner, remembers, {{ dedup_merge._list(run.columns + run.dialect.locator) }})
        {{ dedup_merge._removals_sql(run, rows, policy, cause) }}
    {% endset %}
    {% do dedup_merge._execute_user_sql(insert, options) %}
{% endmacro %}


{% macro _tally(run, changes) %}
    {% set counting %}
        select
            action, cause, count(*) as row_count,
            count(case when is_tied then 1 end) as ties,
            count(case when remembers then 1 end) as remembers,
            count(case when is_winner then 1 end) as winners,
            {{ dedup_merge._value_counts_sql(run.key) }}
        from {{ changes }} as changes
        group by action, cause
    {% endset %}
    {{ return(dedup_merge._query(counting) | list) }}
{% endmacro %}


{% macro _count_changes(run, rows) %}
    {% set actions = dict.fromkeys(dedup_merge._actions('any') + ['unchanged', 'stale'], 0) %}
    {% set causes = {'marker': 0, 'expiry': 0, 'absence': 0} %}
    {% for row in rows %}
        {% do actions.update({row.action: actions[row.action] + row.row_count | int}) %}
        {% if row.action in ['deleted', 'tombstoned'] %}
            {% do causes.update({row.cause: causes[row.cause] + row.row_count | int}) %}
        {% endif %}
    {% endfor %}

    {% set counts = {
        'inserted': actions.inserted,
        'updated': actions.updated,
        'restored': actions.restored,
        'deleted': actions.deleted + actions.tombstoned,
        'unchanged': actions.unchanged + actions.advanced + run.settled_keys,
        'stale': actions.stale + run.old_rows,
        'duplicates': run.batch_rows - run.settled_keys - rows | sum(attribute='winners') | int
    } %}
    {% do run.update(
        actions=actions,
        causes=causes,
        counts=counts,
        ties=rows | sum(attribute='ties') | int,
        remembers=rows | sum(attribute='remembers') | int,
        live_after=run.live_before + counts.inserted + counts.restored - counts.deleted
    ) %}
{% endmacro %}
