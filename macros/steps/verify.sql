{#- Reads the written table back, while the write can still be rolled back. Returns the control totals. -#}
{% macro _verify(run, layout, stored, changes, verdict) %}
    {% set reads_back = run.is_atomic and (layout.groups or run.settings.control_totals) %}
    {{ return(dedup_merge._read_back(run, layout, stored, changes, verdict) if reads_back else verdict.totals) }}
{% endmacro %}


{% macro _read_back(run, layout, stored, changes, verdict) %}
    {% do dedup_merge._enter(run, 'verify') %}
    {% do dedup_merge._announce(run, 'verifying') %}
    {% set rows = dedup_merge._table_rows(run, layout.columns) %}
    {% set findings = dedup_merge._check_groups(run, layout, verdict.planned_groups, rows) if layout.groups else [] %}
    {% set totals = dedup_merge._measure_totals(run, layout, rows) if run.settings.control_totals else {} %}
    {% do findings.extend(dedup_merge._check_totals(run, changes, totals)) %}
    {% do dedup_merge._refuse_on(run, findings, dedup_merge._planned_entry(stored, changes, totals)) %}
    {{ return(totals) }}
{% endmacro %}
