{#- Evaluates the model's SELECT, once. -#}
{% macro _stage(run) %}
    {% do dedup_merge._announce(run, 'reading the batch') %}
    {% do write(sql) %}
    {% if config.get('sql_header') %}
        {% do dedup_merge._execute(config.get('sql_header')) %}
    {% endif %}
    {% do run.update(staged=dedup_merge._scratch(run, 'staged', sql), findings=[], warnings=[]) %}
    {% do dedup_merge._execute(run.dialect.before_planning) %}
{% endmacro %}
