{% macro _check_rows(run, number, option, predicate) %}
    {% set shown = run.key + dedup_merge._mentioned(dedup_merge._without(run.columns, run.key), predicate) %}
    {% set failing = dedup_merge._rows_where(
        run.changes, run.columns, shown, 'not ' ~ dedup_merge._user_sql(option, predicate), "action in ('inserted', 'updated', 'restored')"
    ) %}
    {% set offenders = dedup_merge._scratch(run, 'check_' ~ number, 'select * from ' ~ failing ~ ' as failing', [option]) %}
    {% set count = dedup_merge._count(offenders) %}
    {% if count %}
        {% do run.findings.append({
            'problem': option ~ ' is false for ' ~ dedup_merge._counted(count, 'row') ~ ' to be written.',
            'details': [
                predicate,
                dedup_merge._example_keys(shown, offenders),
                'Correct the rows at the source. ' ~ (
                    'To leave them unloaded, filter them out in the model.' if run.settings.on_absence == 'ignore'
                    else 'Do not filter them out in the model: their keys would be absent, and be ' ~ run.settings.on_absence ~ 'd.'
                )
            ]
        }) %}
    {% endif %}
{% endmacro %}
