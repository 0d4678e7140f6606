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
