{#- Writes a change set; `actions` counts its rows by action. -#}
{% macro _write(run, changes, actions) %}
    {% if dedup_merge._rows_to('any', actions) %}
        {% do dedup_merge._seam('_write_changes')(run, changes, actions) %}
    {% endif %}
{% endmacro %}


{% macro _rows_to(write, actions) %}
    {{ return(dedup_merge._rows_of(dedup_merge._actions(write), actions)) }}
{% endmacro %}


{% macro _rows_of(kinds, actions) %}
    {% set counts = [] %}
    {% for action in kinds %}
        {% do counts.append(actions.get(action, 0)) %}
    {% endfor %}
    {{ return(counts | sum) }}
{% endmacro %}


{% macro _count_actions(changes) %}
    {% set actions = {} %}
    {% for row in dedup_merge._query('select action, count(*) from ' ~ changes ~ ' as changes group by action') %}
        {% do actions.update({row[0]: row[1] | int}) %}
    {% endfor %}
    {{ return(actions) }}
{% endmacro %}


{% macro _insertable(columns) %}
    {{ return(columns | rejectattr('generated', 'equalto', 'stored') | list) }}
{% endmacro %}


{% macro _insert_sql(run, changes, condition, clause='') -%}
    insert into {{ run.target }} ({{ dedup_merge._list(run.insert_columns, '{quoted}') }}) {{ clause }}
    select {{ dedup_merge._list(run.insert_columns) }} from {{ changes }} as changes where {{ condition }}
{%- endmacro %}


{% macro _assignments(run) %}
    {{ return(dedup_merge._list(run.update_columns, '{quoted} = changes.{slot}')) }}
{% endmacro %}


{#- Matches the table, as `held`, with a change set. -#}
{% macro _is_changed_row(run) %}
    {{ return(dedup_merge._same_key(run.key, 'held', 'changes', run.null_columns, 'quoted')) }}
{% endmacro %}
