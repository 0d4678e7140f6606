{#- Reads the written table back, while the write can still be rolled back. Returns the control totals. -#}
{% macro _verify(run, layout, stored, changes, verdict) %}
    {% if not run.is_atomic or not (layout.groups or run.settings.control_totals) %}
        {{ return(verdict.totals) }}
    {% endif %}
    {% do dedup_merge._enter(run, 'verify') %}
    {% do dedup_merge._announce(run, 'verifying') %}
    {% set rows = dedup_merge._table_rows(run, layout.columns) %}
    {% set findings = dedup_merge._check_groups(run, layout, verdict.planned_groups, rows) if layout.groups else [] %}
    {% set totals = dedup_merge._measure_totals(run, layout, rows) if run.settings.control_totals else {} %}
    {% do findings.extend(dedup_merge._check_totals(run, changes, totals)) %}
    {% do dedup_merge._refuse_on(run, findings, dedup_merge._planned_entry(stored, changes, totals)) %}
    {{ return(totals) }}
{% endmacro %}
