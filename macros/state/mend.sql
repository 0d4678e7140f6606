{#- On an engine without transactions a run can end between any two statements. Its log row is then left
    `pending` or `undoing`, with a description of the one write that decides which way to settle it. -#}

{% macro _describe_write(run, actions) %}
    {% if not run.is_fresh and not dedup_merge._rows_to('any', actions) %}
        {{ return(none) }}
    {% endif %}
    {{ return(tojson({'after': run.table_version, 'rows': dedup_merge._rows_to('insert', actions) + dedup_merge._rows_to('update', actions)})) }}
{% endmacro %}


{% macro _mend_state(run) %}
    {% set open = run.open_row %}
    {% if open and run.is_dry %}
        {% do dedup_merge._fail(run.name, 'run ' ~ open.run_number ~ ' is still writing, or was cut off.',
            ['Wait for it, or run the model: a real run settles what was left.']) %}
    {% elif open %}
        {% set number = open.run_number | int %}
        {% set was_written = open.open_write and run.existing == 'table' and dedup_merge._seam('_was_written')(run, fromjson(open.open_write)) %}
        {% if open.status == 'pending' and not was_written %}
            {% do dedup_merge._reject_emptied_table(run, open) %}
            {% do dedup_merge._take_back_state(run, number) %}
        {% elif open.status == 'undoing' and (was_written or not open.open_write) %}
            {% do dedup_merge._finish_undo(run, number) %}
        {% else %}
            {% do dedup_merge._update_log(run, "status = 'applied'", 'run_number = ' ~ number) %}
        {% endif %}
        {% do dedup_merge._read_log(run) %}
    {% endif %}
    {% if not run.is_dry %}
        {% do dedup_merge._drop_retired_state(run) %}
    {% endif %}
{% endmacro %}


{#- A full refresh that replaces the table in two statements may have been cut off between them. -#}
{% macro _reject_emptied_table(run, open) %}
    {% if open.kind == 'full_refresh' and run.existing == 'table' and not run.settings.full_refresh
        and dedup_merge._seam('_table_version')(run) != fromjson(open.open_write).after and not dedup_merge._count(run.target) %}
        {% do dedup_merge._give_up(run, 'run ' ~ open.run_number ~ ', a full refresh, was cut off after it had emptied the table.',
            ["Run with --full-refresh to finish it. The old rows are only in the table's earlier snapshots."]) %}
    {% endif %}
{% endmacro %}


{% macro _take_back_state(run, number) %}
    {% for suffix in dedup_merge._state_suffixes() if 'old_' ~ suffix in run.state %}
        {% if suffix in run.state %}
            {% do dedup_merge._drop_state(run, suffix) %}
        {% endif %}
        {% do dedup_merge._rename_state(run, 'old_' ~ suffix, suffix) %}
    {% endfor %}
    {#- The log row goes last: it is what brings the next run here. A repair was made before it, and stands. -#}
    {% do dedup_merge._forget(run, dedup_merge._state_suffixes() | reject('equalto', 'repaired') | list | reverse, '= ' ~ number) %}
{% endmacro %}
