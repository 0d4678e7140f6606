{#- The registry's ways to purge a table. Each drops the rows older than the time `cutoff`, and returns how many. -#}

{% macro _purge_old_rows(run, suffix, cutoff) %}
    {% set is_old = dedup_merge._state_tables()[suffix].prefix ~ 'run_at < ' ~ cutoff %}
    {{ return(dedup_merge._purge_where(run, dedup_merge._state(run, suffix), is_old)) }}
{% endmacro %}


{#- A delete stays while its key has a held row, which might otherwise be released and bring the key back. -#}
{% macro _purge_deletes(run, suffix, cutoff) %}
    {% set key = run.past.shape.key %}
    {% set held = 'held' in run.session.state
        and dedup_merge._digest_by_name_sql(run, key, dedup_merge._held_columns(run)) %}
    {% if not held %}
        {{ return(dedup_merge._purge_old_rows(run, suffix, cutoff)) }}
    {% endif %}
    {% set is_entry = dedup_merge._is_current_entry(run, 'held') %}
    {% set held_keys = 'select %s from %s where %s' % (held, dedup_merge._state(run, 'held'), is_entry) %}
    {% set deleted = dedup_merge._numbered_digest_sql(run, suffix, 'key', key | length) %}
    {% set is_old = 'run_at < %s and %s not in (%s)' % (cutoff, deleted, held_keys) %}
    {{ return(dedup_merge._purge_where(run, dedup_merge._state(run, suffix), is_old)) }}
{% endmacro %}


{#- The log says first that the changes are gone, so that a kill leaves no run half undoable. -#}
{% macro _purge_changes(run, suffix, cutoff) %}
    {% set table, is_old = dedup_merge._state(run, suffix), '_dedup_run_at < ' ~ cutoff %}
    {% set count = dedup_merge._count(run, 'old rows', table, is_old) %}
    {% if count %}
        {% do dedup_merge._update_log(run, 'changes_kept = false', 'changes_kept and run_at < ' ~ cutoff) %}
    {% endif %}
    {{ return(dedup_merge._purge_where(run, table, is_old, count)) }}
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
