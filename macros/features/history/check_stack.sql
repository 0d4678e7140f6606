{#- The checks on each extract of a stack. sql/stack.sql has the rows that they read. -#}


{% macro _check_stacked_brake(run, layout, sightings) %}
    {% set lost = dedup_merge._subset('lost', sightings, 'is_lost') %}
    {{ return(dedup_merge._check_brake(run, dedup_merge._new_loss(
        size=dedup_merge._count(run, 'lost keys', lost),
        rows=lost,
        among=dedup_merge._subset('judged', sightings, 'is_judged'),
        key=layout.key,
        extract=[dict(layout.extracted_at, slot='next_extract')],
        scope=layout.scope,
        fate='are missing from the extract of',
        effect='That ends their intervals there, and likewise in every other extract. '
            ~ 'It removes from the table all keys that the newest one lacks.',
        advice=['If that extract is incomplete, leave it out in the model.']
    ))) }}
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
