{#- All that can be said against the change set before it is written. A refusal ends the run, unless it is dry. -#}
{% macro _guard(run, plan) %}
    {% do dedup_merge._enter(run, 'guard') %}
    {% set settings, layout, changes, findings = run.settings, plan.layout, plan.changes, plan.findings | list %}
    {% if (layout.recency + [layout.extracted_at]) | select | selectattr('family', 'in', ['text', 'other']) | list %}
        {% do findings.extend(dedup_merge._check_text_order(run, layout, plan.batch, plan.stored, plan.candidates)) %}
    {% endif %}
    {% if layout.dropped %}
        {% do findings.extend(dedup_merge._check_exchanged_columns(run, plan)) %}
    {% endif %}
    {% if changes.ties %}
        {% do findings.append(dedup_merge._tie_finding(run, layout, changes.ties, changes.rows, 'the batch')) %}
    {% endif %}
    {% if changes.thaws %}
        {% do findings.append(dedup_merge._future_version_finding(run, layout, changes)) %}
    {% endif %}
    {% if changes.causes.absence or changes.causes.expiry or changes.missed %}
        {% do findings.extend(dedup_merge._check_removals(run, plan)) %}
    {% endif %}
    {% if (changes.actions.stale or changes.gains) and plan.batch.shows_absence %}
        {% do findings.extend(dedup_merge._check_old_file(run, layout, plan.stored, plan.candidates, changes)) %}
    {% endif %}
    {% if run.kind == 'full_refresh' and not settings.is_partial %}
        {% do findings.extend(dedup_merge._check_refresh(run, plan)) %}
    {% endif %}
    {% set replacement = dedup_merge._seam('_plan_replacement')(run, layout, changes) if run.is_fresh and run.found.kind
        else dedup_merge._new_replacement() %}
    {% do findings.extend(replacement.findings) %}
    {% if settings.limits and not (settings.is_partial or dedup_merge._is_initial_load(run)) %}
        {% do findings.extend(dedup_merge._check_limits(run, layout, plan.stored, changes)) %}
    {% endif %}
    {% set plan = dedup_merge._through_features(run, 'check', dict(plan, findings=findings, replacement=replacement)) %}
    {{ return(dedup_merge._raise_findings(run, plan) if plan.findings else plan) }}
{% endmacro %}


{#- Returns the plan with the refusals that a dry run goes on with. -#}
{% macro _raise_findings(run, plan) %}
    {% set refusals = dedup_merge._unlifted(run, plan.findings | selectattr('refuses') | list) %}
    {% if refusals and not run.is_dry %}
        {% do dedup_merge._log_and_fail(run, refusals, plan) %}
    {% endif %}
    {% for finding in plan.findings | rejectattr('refuses') %}
        {% do dedup_merge._warn(run.name, finding.problem, finding.details) %}
    {% endfor %}
    {{ return(dict(plan, refusals=refusals)) }}
{% endmacro %}
