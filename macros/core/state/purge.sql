{#- The registry's ways to purge a table. Each drops the rows older than the time `cutoff`, and returns how many. -#}


{% macro _purge_old_rows(run, suffix, cutoff) %}
    {% set is_old = run.state_tables[suffix].prefix ~ 'run_at < ' ~ cutoff %}
    {{ return(dedup_merge._purge_where(run, dedup_merge._state(run, suffix), is_old)) }}
{% endmacro %}


{#- A delete stays while a row of its key is held back, which might otherwise bring the key back. -#}
{% macro _purge_deletes(run, suffix, cutoff) %}
    {% set key, conditions = run.past.shape.key, ['run_at < ' ~ cutoff] %}
    {% for other in dedup_merge._state_that(run, 'holds_back') if other in run.session.state %}
        {% set digest = dedup_merge._digest_by_name_sql(run, key, dedup_merge._state_columns(run, other)) %}
        {% set entries = dedup_merge._state(run, other) ~ ' where ' ~ dedup_merge._is_current_entry_sql(run, other) %}
        {% set deleted = dedup_merge._numbered_digest_sql(run, suffix, 'key', key | length) %}
        {% do conditions.append(digest and '%s not in (select %s from %s)' % (deleted, digest, entries)) %}
    {% endfor %}
    {{ return(dedup_merge._purge_where(run, dedup_merge._state(run, suffix), dedup_merge._all(conditions))) }}
{% endmacro %}


{#- The senders of a stored row stay whatever their age, and so do all of a key that an undo may yet change. -#}
{% macro _purge_senders(run, suffix, cutoff) %}
    {% set layout = dedup_merge._logged_layout(run, run.past.shape) %}
    {% set by_key = dedup_merge._partition_by(layout.key, 'sent.{slot}') %}
    {% set stored_rows = dedup_merge._table_rows(run, dedup_merge._key_and_version(layout)) %}
    {% set dating %}
        select
            sent.*,
            max(sent.run_at) over ({{ by_key }}) as last_at,
            max(case when stored.found and {{ dedup_merge._same_version_sql(layout) }} then sent.run_number end) over (
                {{ by_key }}
            ) as number_in_force
        from {{ dedup_merge._all_senders(run, layout) }} as sent
        {{ dedup_merge._lookup_join(dedup_merge._new_match(layout.key), stored_rows, 'stored', 'sent') }}
        where sent.place = 1
    {% endset %}
    {% set select %}
        select distinct {{ dedup_merge._list(layout.key) }}, run_number
        from {{ dedup_merge._cte('dated', dating) }}
        where last_at < {{ cutoff }} and (unsent = '' or run_number is distinct from number_in_force)
    {% endset %}
    {% set spare = dedup_merge._cte('spare', select) %}
    {% set count = dedup_merge._count(run, 'old rows', spare) %}
    {% if count %}
        {% do dedup_merge._forget_senders(run, layout, spare, 'existing.run_number = listed.run_number') %}
    {% endif %}
    {{ return(count) }}
{% endmacro %}


{#- The next run reads the last one that stands, and all that came after it. -#}
{% macro _purge_log(run, suffix, cutoff) %}
    {% set is_old = 'run_at < ' ~ cutoff ~ ' and run_number < ' ~ run.past.last.number %}
    {{ return(dedup_merge._purge_where(run, dedup_merge._state(run, suffix), is_old)) }}
{% endmacro %}


{% macro _purge_where(run, table, is_old, count=none) %}
    {% set count = dedup_merge._count(run, 'old rows', table, is_old) if count is none else count %}
    {% if count %}
        {% do dedup_merge._delete_rows(run, 'drop old rows', table, is_old) %}
    {% endif %}
    {{ return(count) }}
{% endmacro %}
