{#- All that can be said against the change set before it is written. A refusal ends the run, unless it is dry. -#}
{% macro _guard(run, layout, batch, stored, suspects, changes, history) %}
    {% do dedup_merge._enter(run, 'guard') %}
    {% set settings = run.settings %}
    {% set findings = layout.findings + batch.findings + stored.findings + changes.findings + history.findings %}
    {% if (layout.recency + [layout.extracted_at]) | select | selectattr('family', 'in', ['text', 'other']) | list %}
        {% do findings.extend(dedup_merge._check_text_order(run, layout, batch, stored, suspects)) %}
    {% endif %}
    {% if changes.ties %}
        {% do findings.append(dedup_merge._tie_finding(run, layout, changes.ties, changes.rows, 'the batch')) %}
    {% endif %}
    {% if changes.thaws %}
        {% do findings.append(dedup_merge._future_version_finding(run, layout, changes)) %}
    {% endif %}
    {% if changes.causes.absence or changes.causes.expiry or changes.missed %}
        {% do findings.extend(dedup_merge._check_removals(run, layout, stored, changes, history)) %}
    {% endif %}
    {% if changes.actions.stale and batch.shows_absence %}
        {% do findings.extend(dedup_merge._check_old_file(run, layout, stored, suspects, changes)) %}
    {% endif %}
    {% if run.kind == 'full_refresh' and not settings.is_partial %}
        {% do findings.extend(dedup_merge._check_refresh(run, layout, changes)) %}
    {% endif %}
    {% set replacement = dedup_merge._seam('_plan_replacement')(run, layout, changes) if run.is_fresh and run.found.kind
        else dedup_merge._new_replacement() %}
    {% do findings.extend(replacement.findings) %}

    {% set has_checks = settings.row_checks or settings.limits or layout.groups or settings.control_totals %}
    {% set findings, verdict = dedup_merge._with_own_checks(run, layout, stored, changes, findings) if has_checks
        else (findings, dedup_merge._new_verdict()) %}
    {% set planned = findings and dedup_merge._planned_entry(stored, changes, verdict.totals) %}
    {% set refusals = dedup_merge._raise_findings(run, findings, planned) if findings else [] %}
    {{ return(dict(verdict, refusals=refusals, replacement=replacement)) }}
{% endmacro %}


{#- Returns the refusals that a dry run goes on with. -#}
{% macro _raise_findings(run, findings, planned) %}
    {% set refusals = dedup_merge._unlifted(run, findings | selectattr('refuses') | list) %}
    {% if refusals and not run.is_dry %}
        {% do dedup_merge._log_and_fail(run, refusals, planned) %}
    {% endif %}
    {% for finding in findings | rejectattr('refuses') %}
        {% do dedup_merge._warn(run.name, finding.problem, finding.details) %}
    {% endfor %}
    {{ return(refusals) }}
{% endmacro %}


{#- The checks that the model asks for. Returns the findings with theirs, and a verdict of what was measured. -#}
{% macro _with_own_checks(run, layout, stored, changes, earlier) %}
    {% set settings, findings = run.settings, earlier | list %}
    {% for name, predicate in settings.row_checks.items() %}
        {% do findings.extend(dedup_merge._check_rows(run, layout, changes, 'dedup_row_checks.' ~ name, predicate)) %}
    {% endfor %}
    {% if settings.limits and not (settings.is_partial or dedup_merge._is_initial_load(run)) %}
        {% do findings.extend(dedup_merge._check_limits(run, layout, stored, changes)) %}
    {% endif %}
    {% set planned_groups = dedup_merge._plan_groups(run, layout, stored, changes) if layout.groups else none %}

    {#- Where a write cannot be taken back, or will not be made, the table is judged as it would be. -#}
    {% set findings, totals = dedup_merge._unlifted(run, findings), {} %}
    {% if settings.control_totals and (run.is_dry or not run.is_atomic or findings | selectattr('refuses') | list) %}
        {% set planned = dedup_merge._planned_rows(layout, changes, stored.rows) %}
        {% set totals = dedup_merge._measure_totals(run, layout, planned) %}
        {% do findings.extend(dedup_merge._check_totals(run, changes, totals)) %}
    {% endif %}
    {{ return((findings, dedup_merge._new_verdict(totals=totals, planned_groups=planned_groups))) }}
{% endmacro %}
