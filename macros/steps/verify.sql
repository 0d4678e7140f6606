{#- Reads the written table back, while the write can still be rolled back. -#}
{% macro _verify(run) %}
    {% if run.is_atomic and (run.groups or run.settings.control_totals) %}
        {% do dedup_merge._announce(run, 'verifying') %}
        {% set rows = dedup_merge._table_rows(run) %}
        {% if run.groups %}
            {% do dedup_merge._check_groups(run, rows) %}
        {% endif %}
        {% if run.settings.control_totals %}
            {% do dedup_merge._check_totals(run, rows) %}
        {% endif %}
        {% if run.findings %}
            {% do dedup_merge._refuse(run, run.findings) %}
        {% endif %}
    {% endif %}
{% endmacro %}
