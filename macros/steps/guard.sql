{#- All that can be said against the change set before it is written. A refusal ends the run, unless it is dry. -#}
{% macro _guard(run, layout, batch, stored, changes, history) %}
    {% do dedup_merge._enter(run, 'guard') %}
    {% set settings = run.settings %}
    {% set replacement = dedup_merge._seam('_plan_replacement')(run, layout, changes) if run.is_fresh and run.found.kind
        else dedup_merge._new_replacement() %}
    {% set findings = layout.findings + batch.findings + stored.findings + changes.findings
        + history.findings + replacement.findings %}
    {% if changes.ties %}
        {% do findings.append(dedup_merge._tie_finding(run, layout, changes.ties, changes.rows, 'the batch')) %}
    {% endif %}
    {#- Keys that had a grace, or went in a stack of extracts, met the brake when they were first missed. -#}
    {% if changes.causes.absence and not changes.absences and not history.is_stacked %}
        {% set absent = dedup_merge._subset('absent', changes.rows, "cause = 'absence'") %}
        {% do findings.extend(dedup_merge._check_brake(run, layout, stored, changes, absent, changes.causes.absence)) %}
    {% endif %}
    {% set has_checks = settings.row_checks or settings.limits or layout.groups or settings.control_totals %}
    {% set verdict = dedup_merge._run_own_checks(run, layout, stored, changes, findings) if has_checks
        else dedup_merge._new_verdict() %}
    {% if run.kind == 'full_refresh' and settings.on_absence == 'ignore' and not settings.is_partial %}
        {% do findings.extend(dedup_merge._check_shrinkage(run, changes)) %}
    {% endif %}

    {% set refusals = findings | selectattr('refuses') | list %}
    {% if findings %}
        {% do dedup_merge._raise_findings(run, findings, dedup_merge._planned_entry(stored, changes, verdict.totals)) %}
    {% endif %}
    {{ return(dict(verdict, refusals=refusals, replacement=replacement)) }}
{% endmacro %}


{% macro _raise_findings(run, findings, planned) %}
    {% if not run.is_dry %}
        {% do dedup_merge._refuse_on(run, findings | selectattr('refuses') | list, planned) %}
    {% endif %}
    {% for finding in findings | rejectattr('refuses') %}
        {% do dedup_merge._warn(run.name, finding.problem, finding.details) %}
    {% endfor %}
{% endmacro %}


{#- The checks that the model asks for. Adds to the `findings` so far, and returns a verdict of what was measured. -#}
{% macro _run_own_checks(run, layout, stored, changes, findings) %}
    {% set settings = run.settings %}
    {% for name, predicate in settings.row_checks.items() %}
        {% do findings.extend(dedup_merge._check_rows(run, layout, changes, 'dedup_row_checks.' ~ name, predicate)) %}
    {% endfor %}
    {% if settings.limits and not (settings.force or settings.is_partial or dedup_merge._is_initial_load(run)) %}
        {% do findings.extend(dedup_merge._check_limits(run, layout, stored, changes)) %}
    {% endif %}
    {% set planned_groups = dedup_merge._plan_groups(run, layout, stored, changes) if layout.groups else none %}

    {#- Where a write cannot be taken back, or will not be made, the table is judged as it would be. -#}
    {% set totals = {} %}
    {% if settings.control_totals and (run.is_dry or not run.is_atomic or findings | selectattr('refuses') | list) %}
        {% set planned = dedup_merge._planned_rows(layout, changes, stored.rows) %}
        {% set totals = dedup_merge._measure_totals(run, layout, planned) %}
        {% do findings.extend(dedup_merge._check_totals(run, changes, totals)) %}
    {% endif %}
    {{ return(dedup_merge._new_verdict(totals=totals, planned_groups=planned_groups)) }}
{% endmacro %}
