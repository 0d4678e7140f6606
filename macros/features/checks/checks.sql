{#- Returns the layout with the columns of dedup_reconcile_by, and with what the next run compares in its shape. -#}
{% macro _with_groups(run, layout) %}
    {% set typed, totals = run.settings.reconcile_by, run.settings.control_totals %}
    {% set groups = dedup_merge._resolve_columns(run.name, 'dedup_reconcile_by', typed, layout.columns, 'the table') %}
    {% do dedup_merge._reject_incomparable(run, {'dedup_reconcile_by': groups}) %}
    {% set hashes = dict(zip(totals, totals.values() | map(attribute='as_written'))) %}
    {% set shape = dict(layout.shape, groups=dedup_merge._names(groups), totals=hashes) %}
    {{ return(dict(layout, groups=groups, shape=shape)) }}
{% endmacro %}


{#- Puts their SQL to the database before any of it is needed. -#}
{% macro _try_checks(run, layout) %}
    {% for name, predicate in run.settings.row_checks.items() %}
        {% do dedup_merge._check_predicate(run, layout, 'dedup_row_checks.' ~ name, predicate, 'table') %}
    {% endfor %}
    {% for name, total in run.settings.control_totals.items() %}
        {% set option = 'dedup_control_totals.' ~ name %}
        {% set select = 'select count(*), ' ~ dedup_merge._total_sql(run, option, total.sql)
            ~ '\nfrom ' ~ dedup_merge._empty_dedup_row(layout.columns) ~ '\nhaving false' %}
        {% do dedup_merge._assert_accepted(run, option, total.sql, select,
            "It must be a numeric aggregate of the table's columns, such as sum(amount).") %}
    {% endfor %}
    {{ return(layout) }}
{% endmacro %}


{% macro _check_plan(run, plan) %}
    {% set layout, changes, findings = plan.layout, plan.changes, plan.findings | list %}
    {% for name, predicate in run.settings.row_checks.items() %}
        {% do findings.extend(dedup_merge._check_rows(run, layout, changes, 'dedup_row_checks.' ~ name, predicate)) %}
    {% endfor %}
    {% if layout.groups %}
        {% set planned_groups = dedup_merge._plan_groups(run, layout, plan.stored, changes) %}
        {% set plan = dict(plan, planned_groups=planned_groups, writes_state=true) %}
    {% endif %}
    {% set plan = dict(plan, findings=dedup_merge._unlifted(run, findings)) %}
    {#- Where a write cannot be taken back, or will not be made, the table is judged as it would be. -#}
    {% if run.is_dry or not run.is_atomic or plan.findings | selectattr('refuses') | list %}
        {{ return(dedup_merge._with_totals(run, plan, dedup_merge._planned_rows(layout, changes, plan.stored.rows))) }}
    {% endif %}
    {{ return(plan) }}
{% endmacro %}


{#- Reads the written table back, while the write can still be rolled back. -#}
{% macro _check_written_table(run, plan) %}
    {% set layout = plan.layout %}
    {% if not run.is_atomic or not (layout.groups or run.settings.control_totals) %}
        {{ return(plan) }}
    {% endif %}
    {% do dedup_merge._enter(run, 'verify', 'verifying') %}
    {% set rows = dedup_merge._table_rows(run, layout.columns) %}
    {% set findings = dedup_merge._check_groups(run, layout, plan.planned_groups, rows) if layout.groups else [] %}
    {% set plan = dedup_merge._with_totals(run, dict(plan, findings=findings), rows) %}
    {% do dedup_merge._refuse_on(run, plan.findings, plan) %}
    {{ return(plan) }}
{% endmacro %}
