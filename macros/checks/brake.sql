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
                'If they are gone from the source, run once with ' ~ dedup_merge._force_hint(run) ~ ', which '
                    ~ settings.on_absence ~ 's all ' ~ absent ~ ' of them.',
                "Do not force a SELECT that filters its source, as by a date: all that it leaves out looks absent. "
                    ~ 'For that, set dedup_on_absence: ignore and say which rows must go in dedup_expire_when.'
            ]
        }) %}
    {% endif %}
{% endmacro %}


{#- Removing an exact copy loses nothing, so copies count on neither side. -#}
{% macro _check_repair_brake(run, repair, examples) %}
    {% set lost, rows = repair.removed - repair.copies, repair.stored_rows - repair.copies %}
    {% if lost > 10 and lost * 5 > rows and not run.settings.force %}
        {% do run.findings.append({
            'problem': 'a repair to one row per key would remove ' ~ lost ~ " of the table's " ~ rows ~ ' different rows ('
                ~ dedup_merge._percent(lost / rows) ~ ').',
            'details': [
                examples,
                'unique_key may name a partition and not a row, as it can under delete+insert. Then list the columns that '
                    ~ 'identify a row, and replace partitions with dedup_on_absence: delete and dedup_absence_scope.',
                'If they are old versions, run once with ' ~ dedup_merge._force_hint(run) ~ '. That removes them from the table, '
                    ~ 'and keeps them in dedup_merge.repaired() until a purge.'
            ]
        }) %}
    {% endif %}
{% endmacro %}
