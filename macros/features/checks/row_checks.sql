{% macro _check_rows(run, layout, changes, option, predicate) %}
    {% set shown = layout.key + dedup_merge._mentioned(dedup_merge._without(layout.columns, layout.key), predicate) %}
    {% set actions = dedup_merge._actions('count', ['inserted', 'updated', 'restored']) %}
    {% set named = dedup_merge._as_dedup_row(layout.columns, changes.rows, dedup_merge._is_action_sql(actions)) %}
    {% set is_false = 'not ' ~ dedup_merge._user_sql(option, predicate) %}
    {% set failing = dedup_merge._rows_where('failing', shown, named, is_false) %}
    {% set offenders = dedup_merge._scratch(run, 'check', 'select * from ' ~ failing, [option]) %}
    {% set count = dedup_merge._count(run, 'failing rows', offenders) %}
    {% if not count %}
        {{ return([]) }}
    {% endif %}
    {% set policy = run.settings.on_absence %}
    {% set advice = 'To leave them unloaded, filter them out in the model.' if policy == 'ignore'
        else 'Do not filter them out in the model: their keys would be absent, and be ' ~ policy ~ 'd.' %}
    {% set holding = [] if layout.filled else [
        'To hold such rows back and load the others, name them in dedup_quarantine_when: not (' ~ predicate ~ ')'
    ] %}
    {% set remedies = ['Correct the rows at the source. ' ~ advice] + holding %}
    {{ return([dedup_merge._new_finding(
        option ~ ' is false for ' ~ dedup_merge._counted(count, 'row') ~ ' to be written.',
        [predicate, dedup_merge._example_keys(run, shown, offenders)] + remedies
    )]) }}
{% endmacro %}
