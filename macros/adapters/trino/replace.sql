{% macro trino___table_options_sql() %}
    {{ return(properties()) }}
{% endmacro %}


{#- Format 3 has types that the catalog's default format would round or reject. -#}
{% macro trino___side_table_options_sql(config) %}
    {% for name, version in (config.get('properties') or {}).items()
        if name | lower == 'format_version' and version | int > 2 %}
        {{ return(' with (format_version = ' ~ version | int ~ ')') }}
    {% endfor %}
    {{ return('') }}
{% endmacro %}


{#- A table with a contract is created and filled in two statements, so it takes its name only when it is whole.
    But two tables cannot share a location, so there the rows first meet the constraints in a trial. -#}
{% macro trino___replace_table(run, layout, changes, replacement) %}
    {% set select = dedup_merge._fresh_rows_sql(layout, changes) %}
    {% set has_table, has_contract = run.found.kind == 'table', run.settings.has_contract %}
    {% set has_location = modules.re.search('(?i)[(,]\\s*location\\s*=', properties()) %}
    {% if has_table and (has_location or not has_contract) %}
        {% if has_contract %}
            {% set trial = dedup_merge._scratch_name(run, 'trial') %}
            {% do run.session.scratch.append(trial) %}
            {% do dedup_merge._create_table(run, layout, trial, select, options=run.side_table_options) %}
        {% endif %}
        {% do dedup_merge._create_table(run, layout, run.target, select, head='create or replace table') %}
    {% elif has_contract %}
        {% set successor = dedup_merge._scratch_name(run, 'new') %}
        {% do dedup_merge._create_table(run, layout, successor, select) %}
        {% if run.found.kind %}
            {% do dedup_merge._drop_existing(run) %}
        {% endif %}
        {% do dedup_merge._alter(run, successor, 'rename to ' ~ run.target) %}
    {% else %}
        {% do dedup_merge.default___replace_table(run, layout, changes, replacement) %}
    {% endif %}
    {{ return([]) }}
{% endmacro %}
