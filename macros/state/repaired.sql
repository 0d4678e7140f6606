{#- The rows that repairs removed, less copies of their winners. Only `purge` lets go of them. -#}

{% macro _keep_repaired_rows(run) %}
    {% set own = dict(zip(dedup_merge._change_log_names(), dedup_merge._bookkeeping(run).values())) %}
    {% set held = dedup_merge._state_columns(run, 'repaired') if 'repaired' in run.state else [] %}
    {% set columns = [] %}
    {% for column in run.columns %}
        {% set name = dedup_merge._repaired_name(column, held, (own | list) + dedup_merge._names(columns)) %}
        {% do columns.append(dict(column, name=name, folded=name | lower, quoted=dedup_merge._quote(name), follows_data=false)) %}
    {% endfor %}
    {% do dedup_merge._append_state(run, 'repaired', own, columns, '(select * from ' ~ run.repair.ranked ~ ' where value_place > 1)') %}
{% endmacro %}


{#- These rows outlive a full refresh. A name that is taken, or held with an unrelated type, gains an underscore. -#}
{% macro _repaired_name(column, held, taken) %}
    {% for length in range(held | length + taken | length + 1) %}
        {% set name = column.name ~ '_' * length %}
        {% set kept = dedup_merge._counterpart({'name': name}, held) %}
        {% if name not in taken and (not kept or dedup_merge._keeps_every_value(kept.type, column.type)
            or dedup_merge._keeps_every_value(column.type, kept.type)) %}
            {{ return(kept.name if kept else name) }}
        {% endif %}
    {% endfor %}
{% endmacro %}
