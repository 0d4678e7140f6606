{#- Everything that can be said against the change set before it is written. -#}
{% macro _guard(run) %}
    {% set settings = run.settings %}
    {% if run.is_fresh and run.existing %}
        {% do dedup_merge._seam('_plan_replacement')(run) %}
    {% endif %}
    {% if run.ties %}
        {% do dedup_merge._judge_tie(run, run.ties, run.changes, 'the batch') %}
    {% endif %}
    {% if run.causes.absence and not settings.force %}
        {% do dedup_merge._check_brake(run) %}
    {% endif %}
    {% for name, predicate in settings.row_checks.items() %}
        {% do dedup_merge._check_rows(run, loop.index, 'dedup_row_checks.' ~ name, predicate) %}
    {% endfor %}
    {% if settings.limits and not (settings.force or settings.is_partial or dedup_merge._is_initial_load(run)) %}
        {% do dedup_merge._check_limits(run) %}
    {% endif %}
    {% if run.groups %}
        {% do dedup_merge._plan_groups(run) %}
    {% endif %}
    {#- Where a write cannot be taken back, or will not be made, the table is judged as it would be. -#}
    {% if settings.control_totals and (run.is_dry or not run.is_atomic or run.findings) %}
        {% do dedup_merge._check_totals(run, dedup_merge._planned_rows(run)) %}
    {% endif %}
    {% if run.kind == 'full_refresh' and settings.on_absence == 'ignore' and not settings.is_partial %}
        {% do dedup_merge._check_shrinkage(run) %}
    {% endif %}

    {% if run.findings and not run.is_dry %}
        {% do dedup_merge._refuse(run, run.findings) %}
    {% endif %}
    {% for warning in run.warnings %}
        {% do dedup_merge._warn(run.name, warning.problem, warning.details) %}
    {% endfor %}
{% endmacro %}


{#- The load that fills what --empty or --sample built, or ends a first load that was cut off, is a first load too. -#}
{% macro _is_initial_load(run) %}
    {{ return(run.is_fresh or run.shape.get('is_stub') or run.cut_off_number and not run.last) }}
{% endmacro %}


{% macro _check_shrinkage(run) %}
    {% set tombstone = dedup_merge._former_tombstone_column(run, dedup_merge._describe(run.target | string)) if run.shape.get('deleted_at') else none %}
    {% set live = dedup_merge._count('(select 1 as live from ' ~ run.target ~ (' where ' ~ tombstone.quoted ~ ' is null)' if tombstone else ')')) %}
    {% if run.live_after < live %}
        {% do run.warnings.append({
            'problem': 'the full refresh leaves fewer live rows than there were: ' ~ run.live_after ~ ' of ' ~ live ~ '.',
            'details': ['The table held rows that the source no longer has. Set full_refresh: false on a model that must keep them.']
        }) %}
    {% endif %}
{% endmacro %}
