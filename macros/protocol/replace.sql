{#- Replaces the table where each change to a table commits alone. One with a contract is created and filled in two
    statements, so it takes its name only when it is whole. -#}
{% macro _replace_in_one_step(run, layout, select) %}
    {% if run.found.kind == 'table' and not run.settings.has_contract %}
        {{ return(dedup_merge._create_table(run, layout, run.target, select, head='create or replace table')) }}
    {% endif %}
    {% set made = dedup_merge._scratch_name(run, 'new') if run.settings.has_contract else none %}
    {% if made %}
        {% do dedup_merge._create_table(run, layout, made, select) %}
    {% endif %}
    {% if run.found.kind %}
        {% do dedup_merge._drop_existing(run) %}
    {% endif %}
    {% if made %}
        {% do dedup_merge._rename_table(run, made, run.target) %}
    {% else %}
        {% do dedup_merge._create_table(run, layout, run.target, select) %}
    {% endif %}
{% endmacro %}
