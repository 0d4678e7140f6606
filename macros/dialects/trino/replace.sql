{% macro trino___table_options_sql() %}
    {{ return(properties()) }}
{% endmacro %}


{#- Format 3 has types that the catalog's default format would round or reject. -#}
{% macro trino___side_table_options_sql(config) %}
    {% for name, version in (config.get('properties') or {}).items() if name | lower == 'format_version' and version | int > 2 %}
        {{ return(' with (format_version = ' ~ version | int ~ ')') }}
    {% endfor %}
    {{ return('') }}
{% endmacro %}


{#- A table with a contract is created and filled in two statements, so it takes its name only when it is whole. -#}
{% macro trino___replace_table(run) %}
    {% set has_location = 'location' in (config.get('properties') or {}) | map('lower') %}
    {% if run.settings.has_contract and run.existing == 'table' and has_location %}
        {% do dedup_merge._trino_replace_at_location(run) %}
    {% elif run.settings.has_contract %}
        {% set successor = dedup_merge._scratch_name(run, 'new') %}
        {% do dedup_merge._create_table(run, successor) %}
        {% if run.existing %}
            {% do dedup_merge._drop_existing(run) %}
        {% endif %}
        {% do dedup_merge._execute('alter table ' ~ successor ~ ' rename to ' ~ run.target) %}
    {% elif run.existing == 'table' %}
        {% do dedup_merge._create_table(run, run.target, create='create or replace') %}
    {% else %}
        {% do dedup_merge.default___replace_table(run) %}
    {% endif %}
{% endmacro %}


{#- Two tables cannot share a place. The rows first meet the constraints in a trial, since the table is empty until they are in. -#}
{% macro _trino_replace_at_location(run) %}
    {% set trial = dedup_merge._scratch_name(run, 'trial') %}
    {% do run.scratch.append(trial) %}
    {% do dedup_merge._create_table(run, trial, options=run.side_table_options) %}
    {% do dedup_merge._create_table(run, run.target, create='create or replace') %}
{% endmacro %}
