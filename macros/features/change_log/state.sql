{#- The change log, which explain and undo read. -#}


{% macro _change_log_columns(dialect) %}
    {{ return({
        '_dedup_format_version': dialect.integer, '_dedup_run_number': dialect.bigint,
        '_dedup_run_at': dialect.timestamptz, '_dedup_action': dialect.varchar, '_dedup_cause': dialect.varchar,
        '_dedup_image': dialect.varchar
    }) }}
{% endmacro %}


{% macro _change_columns(layout) %}
    {{ return(layout.columns) }}
{% endmacro %}


{% macro _changes_are_outdated(run, layout) %}
    {{ return(layout.changed_settings or layout.dropped or not run.settings.change_log_runs) }}
{% endmacro %}


{#- The kept rows under the table's slots and types. A column added since is NULL. -#}
{% macro _kept_images(run, layout, condition=none) %}
    {% set select %}
        select
            {{ dedup_merge._kept_values_sql(layout.columns, dedup_merge._state_columns(run, 'changes')) }},
            {{ dedup_merge._change_log_columns(run.dialect) | join(', ') }},
            true as found
        from {{ dedup_merge._state(run, 'changes') }}
        {{ dedup_merge._where(condition) }}
    {% endset %}
    {{ return(dedup_merge._cte('images', select)) }}
{% endmacro %}


{#- The log says first that the changes are gone, so that a kill leaves no run half undoable. -#}
{% macro _purge_changes(run, suffix, cutoff) %}
    {% set table, is_old = dedup_merge._state(run, suffix), '_dedup_run_at < ' ~ cutoff %}
    {% set count = dedup_merge._count(run, 'old rows', table, is_old) %}
    {% if count %}
        {% do dedup_merge._end_undo(run, 'run_at < ' ~ cutoff) %}
    {% endif %}
    {{ return(dedup_merge._purge_where(run, table, is_old, count)) }}
{% endmacro %}
