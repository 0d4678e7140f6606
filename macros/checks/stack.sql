{#- The checks on each extract of a stack. rules/history/stack.sql has the rows that they read. -#}

{% macro _check_stacked_brake(run, layout, sightings) %}
    {% set settings, date = run.settings, dict(layout.extracted_at, slot='next_extract') %}
    {% set counting %}
        select next_extract, count(case when is_lost then 1 end) as lost_keys, count(*) as live_keys
        from {{ sightings }}
        where is_judged
        group by next_extract
    {% endset %}
    {% set is_too_many = dedup_merge._all([
        'lost_keys > ' ~ settings.absent_allowance,
        dedup_merge._cast('lost_keys', run.dialect.double) ~ ' / live_keys > ' ~ settings.max_absent_fraction
    ]) %}
    {% set breaches = dedup_merge._subset('breaches', dedup_merge._cte('judged', counting), is_too_many) %}
    {% set shown = dedup_merge._shown_sql([date], 'breaches') + ['lost_keys', 'live_keys'] %}
    {% set rows = dedup_merge._sample(run, shown, breaches ~ ' as breaches', ['next_extract'], 6) %}
    {% if not rows %}
        {{ return([]) }}
    {% endif %}
    {% set share = dedup_merge._share_of_keys(rows[0][1] | int, rows[0][2] | int, layout.scope) %}
    {% set is_lost = 'is_lost and next_extract = (select min(next_extract) from ' ~ breaches ~ ')' %}
    {% set later = rows[1:] | join(', ', 0) %}
    {% set others = ['Later extracts break the limit too, such as ' ~ later ~ '.'] if later else [] %}
    {{ return([dedup_merge._new_finding(
        dedup_merge._too_many_missing(run, share, 'the extract of ' ~ rows[0][0]),
        [dedup_merge._example_keys(run, layout.key, sightings, is_lost)] + others + [
            'If that extract is incomplete, leave it out in the model. If the keys were gone from the source, '
                ~ 'run once with ' ~ dedup_merge._force_hint(run) ~ ', which ends their intervals there.',
            'That lifts the brake for every extract, and removes from the table all keys that the newest one lacks.'
        ]
    )]) }}
{% endmacro %}


{#- Names the earliest extract that has ties. -#}
{% macro _check_stacked_ties(run, layout, winners) %}
    {% set tied = dedup_merge._subset('tied', winners, 'is_tied') %}
    {% set is_earliest = '{0} = (select min({0}) from {1})'.format(layout.extracted_at.slot, tied) %}
    {% set earliest = dedup_merge._subset('earliest', tied, is_earliest) %}
    {% set shown = dedup_merge._shown_sql([layout.extracted_at], 'tied') + ['count(*) over ()'] %}
    {% for date, ties in dedup_merge._sample(run, shown, earliest ~ ' as tied', [], 1) %}
        {{ return([dedup_merge._tie_finding(run, layout, ties | int, earliest, 'the extract of ' ~ date)]) }}
    {% endfor %}
    {{ return([]) }}
{% endmacro %}
