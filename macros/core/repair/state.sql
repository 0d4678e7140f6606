{#- The rows that repairs removed, less copies of their winners. Only `purge` lets go of them. -#}


{% macro _keep_repaired_rows(run, layout, repair) %}
    {% set existing = dedup_merge._state_columns(run, 'repaired') if 'repaired' in run.session.state else [] %}
    {% set taken = ['_dedup_format_version', '_dedup_run_number', '_dedup_run_at'] %}
    {% set columns = [] %}
    {% for column in layout.columns %}
        {% set name = dedup_merge._repaired_name(column, existing, taken) %}
        {% do taken.append(name) %}
        {% do columns.append(dict(column, name=name, quoted=dedup_merge._quote(name), takes_new_type=false)) %}
    {% endfor %}
    {% set removed = dedup_merge._subset('removed', repair.rows, 'value_place > 1') %}
    {% do dedup_merge._append_state(run, 'repaired', columns, removed) %}
{% endmacro %}


{#- These rows outlive a full refresh. A name that is taken, or kept with an unrelated type, gains an underscore. -#}
{% macro _repaired_name(column, existing, taken) %}
    {% set keeps = dedup_merge._keeps_every_value %}
    {% for length in range(existing | length + taken | length + 1) %}
        {% set name = column.name ~ '_' * length %}
        {% set kept = dedup_merge._column_named(name, existing) %}
        {% if name not in taken and (not kept or keeps(kept.type, column.type) or keeps(column.type, kept.type)) %}
            {{ return(kept.name if kept else name) }}
        {% endif %}
    {% endfor %}
{% endmacro %}
