{% macro _check_brake(run) %}
    {% set settings, absent = run.settings, run.causes.absence %}
    {% if settings.max_absent_fraction == 1 or run.batch_rows and absent <= settings.absent_allowance %}
        {{ return(none) }}
    {% endif %}
    {% set is_scoped = run.scope or settings.absence_where %}
    {% set live = dedup_merge._count(dedup_merge._rows_in_scope(run, run.table_rows)) if is_scoped else run.live_before %}
    {% if not run.batch_rows or absent / live > settings.max_absent_fraction %}
        {% set share = absent ~ ' of ' ~ live ~ ' live keys' ~ (' in scope' if is_scoped else '') ~ ' (' ~ dedup_merge._percent(absent / live) ~ ')' %}
        {% do run.findings.append({
            'problem': share ~ ' are missing from the batch; the limit, dedup_max_absent_fraction, is ' ~ dedup_merge._percent(settings.max_absent_fraction) ~ '.'
                if run.batch_rows else 'the batch is empty, so ' ~ share ~ ' are missing from it.',
            'details': [
                dedup_merge._example_keys(run.key, run.changes, "cause = 'absence'"),
                'If the extract is complete, run once with ' ~ dedup_merge._force_hint(run) ~ '.'
            ]
        }) %}
    {% endif %}
{% endmacro %}
