{#- On an engine that does not commit as one, a run can end between any two statements. Its log row is then left
    `pending` or `undoing`, with a description of the one write that decides which way to settle it. -#}


{% macro _describe_write(run, actions) %}
    {% if not run.is_fresh and not dedup_merge._rows_to(actions) %}
        {{ return(none) }}
    {% endif %}
    {% set rows = dedup_merge._rows_to(actions, ['insert', 'update']) %}
    {{ return(tojson({'after': run.session.table_version, 'rows': rows})) }}
{% endmacro %}


{#- Settles what the last run has left open, and returns the run with the log as it then is. -#}
{% macro _recover(run) %}
    {% if run.past.open_row %}
        {% do dedup_merge._settle_open_row(run, run.past.open_row) %}
        {% set run = dict(run, past=dedup_merge._read_log(run)) %}
    {% endif %}
    {% if not run.is_dry %}
        {% do dedup_merge._drop_retired_state(run) %}
    {% endif %}
    {% if run.found.kind == 'table' %}
        {% do dedup_merge._note_table_version(run) %}
    {% endif %}
    {{ return(run) }}
{% endmacro %}


{% macro _settle_open_row(run, open_row) %}
    {% set number = open_row.run_number | int %}
    {% if run.is_dry %}
        {% do dedup_merge._fail(run.name, 'run ' ~ number ~ ' is still writing, or was cut off.',
            ['Wait for it, or run the model: a real run settles what was left.']) %}
    {% endif %}
    {% set meant = fromjson(open_row.open_write) if open_row.open_write and run.found.kind == 'table' else none %}
    {% set was_made = meant and dedup_merge._seam('_was_written')(run, meant.after, meant.rows) %}
    {% if open_row.status == 'undoing' and (was_made or not open_row.open_write) %}
        {{ return(dedup_merge._undo_state(run, number)) }}
    {% elif open_row.status == 'undoing' or was_made %}
        {{ return(dedup_merge._update_log(run, "status = 'applied'", 'run_number = ' ~ number)) }}
    {% endif %}

    {#- A full refresh that replaces the table in two statements may have been cut off between them. -#}
    {% if meant and open_row.kind == 'full_refresh' and not run.settings.full_refresh
        and dedup_merge._seam('_table_version')(run) != meant.after
        and not dedup_merge._count(run, 'stored rows', run.target) %}
        {% set problem = 'run ' ~ number ~ ', a full refresh, was cut off after it had emptied the table.' %}
        {% do dedup_merge._give_up(run, problem,
            ["Run with --full-refresh to finish it. The old rows are only in the table's earlier snapshots."]) %}
    {% endif %}
    {% for suffix in run.state_tables if 'old_' ~ suffix in run.session.state %}
        {% if suffix in run.session.state %}
            {% do dedup_merge._drop_state(run, suffix) %}
        {% endif %}
        {% do dedup_merge._rename_state(run, 'old_' ~ suffix, suffix) %}
    {% endfor %}
    {% do dedup_merge._take_back_amendments(run, number) %}
    {% do dedup_merge._forget(run, dedup_merge._state_that(run, 'is_taken_back'), '= ' ~ number) %}
{% endmacro %}
