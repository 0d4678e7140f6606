{#- On an engine that does not commit as one, a run can end between any two statements. Its log row is then left
    `pending` or `undoing`, with a description of the one write that decides which way to settle it. -#}


{% macro _describe_write(run, actions) %}
    {% if not run.is_fresh and not dedup_merge._rows_to(actions) %}
        {{ return(none) }}
    {% endif %}
    {% set rows = dedup_merge._rows_to(actions, ['insert', 'update']) %}
    {{ return(tojson({'after': run.session.table_version, 'rows': rows})) }}
{% endmacro %}


{% macro _was_made(run, open_write) %}
    {% set meant = fromjson(open_write) if open_write and run.found.kind == 'table' else none %}
    {{ return(meant and dedup_merge._seam('_was_written')(run, meant.after, meant.rows)) }}
{% endmacro %}


{#- A full refresh that replaces the table in two statements may have been cut off between them. -#}
{% macro _left_table_empty(run, open_row) %}
    {{ return(open_row.kind == 'full_refresh' and run.found.kind == 'table'
        and dedup_merge._seam('_table_version')(run) != fromjson(open_row.open_write).after
        and not dedup_merge._count(run, 'stored rows', run.target)) }}
{% endmacro %}


{% macro _settle(run, open_row, was_made) %}
    {% set number = open_row.run_number | int %}
    {% if open_row.status == 'pending' and not was_made %}
        {% do dedup_merge._take_back_state(run, number) %}
    {% elif open_row.status == 'undoing' and (was_made or not open_row.open_write) %}
        {% do dedup_merge._undo_state(run, number) %}
    {% else %}
        {% do dedup_merge._update_log(run, "status = 'applied'", 'run_number = ' ~ number) %}
    {% endif %}
{% endmacro %}


{% macro _take_back_state(run, number) %}
    {% for suffix in run.state_tables if 'old_' ~ suffix in run.session.state %}
        {% if suffix in run.session.state %}
            {% do dedup_merge._drop_state(run, suffix) %}
        {% endif %}
        {% do dedup_merge._rename_state(run, 'old_' ~ suffix, suffix) %}
    {% endfor %}
    {% do dedup_merge._forget(run, dedup_merge._state_that(run, 'is_taken_back'), '= ' ~ number) %}
{% endmacro %}
