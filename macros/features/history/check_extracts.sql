{#- The checks on the extracts that only the history takes. -#}

{#- Each is judged against what was there before it. -#}
{% macro _check_extracts_brake(run, layout, extracts, chain) %}
    {% if not run.settings.removes_absent or run.settings.get('absence_grace_hours') %}
        {{ return([]) }}
    {% endif %}
    {% set same_scope = dedup_merge._same_key_sql(dedup_merge._new_match(layout.scope), 'events', 'pending') %}
    {% set select %}
        select
            {{ dedup_merge._list((layout.key + layout.scope) | unique(attribute='slot'), 'events.{slot}') }},
            events.is_lost,
            pending.{{ layout.extracted_at.slot }} as judge
        from {{ chain }} as events
        inner join {{ dedup_merge._subset('pending', extracts, 'is_pending') }} as pending
            on {{ dedup_merge._all([same_scope, 'events.judged_at = pending.arrival']) }}
        where events.is_judged and events.verdict and events.kind = 'version' and events.held_until is null
    {% endset %}
    {% set judged = dedup_merge._cte('judged', select) %}
    {% set lost = dedup_merge._subset('lost', judged, 'is_lost') %}
    {{ return(dedup_merge._check_brake(run, dedup_merge._new_loss(
        size=dedup_merge._count(run, 'lost keys', lost),
        rows=lost,
        among=judged,
        key=layout.key,
        extract=[dict(layout.extracted_at, slot='judge')],
        scope=layout.scope,
        fate='are missing from the extract of',
        effect='That ends their intervals there, and likewise in every other extract. '
            ~ 'It removes from the table all keys that the newest one lacks.',
        advice=['If that extract is incomplete, leave it out in the model.']
    ))) }}
{% endmacro %}


{#- Names the earliest extract that has ties. -#}
{% macro _check_extracts_ties(run, layout, winners) %}
    {% set tied = dedup_merge._subset('tied', winners, 'has_tie') %}
    {% set keys = 'select %s, true as is_tied from %s where arrival = (select min(arrival) from %s)' %}
    {% set slots = dedup_merge._list((layout.key + [layout.extracted_at]) | unique(attribute='slot')) %}
    {% set earliest = dedup_merge._cte('earliest', keys % (slots, tied, tied)) %}
    {% set shown = dedup_merge._shown_sql([layout.extracted_at], 'tied') + ['count(*) over ()'] %}
    {% for date, ties in dedup_merge._sample(run, shown, earliest ~ ' as tied', [], 1) %}
        {{ return([dedup_merge._tie_finding(run, layout, ties | int, earliest, 'the extract of ' ~ date)]) }}
    {% endfor %}
    {{ return([]) }}
{% endmacro %}


{#- Nothing says which numbered extracts a history of format 2 has had, so those that it first meets count as had. -#}
{% macro _check_late_extracts(run, layout, calendar) %}
    {% if dedup_merge._goes_on_from_format_2(run) and not dedup_merge._wants_reread() %}
        {{ return([]) }}
    {% endif %}
    {% set advice = 'Give the column that type, or store it. Or leave that extract out in the model.'
        if dedup_merge._late_extract_obstacle(layout) else 'Leave that extract out in the model.' %}
    {{ return([dedup_merge._untaken_finding(run, layout, calendar, 'is_late', calendar.obstacle, advice)]) }}
{% endmacro %}


{#- Under these options a row of the `chain` can depend on runs that the table has not had, or not at that time. -#}
{% macro _check_missed_runs(run, layout, calendar, extracts, chain) %}
    {% set behind = 'select arrival from ' ~ extracts ~ ' where is_pending and is_behind' %}
    {% for is_set, condition, obstacle in [
        [
            run.settings.get('absence_grace_hours'),
            "is_missed and verdict and not meets_newest and held_until is null and kind <> 'marker'",
            'keys are missing there and the model has dedup_absence_grace_hours'
        ],
        [
            run.expire_when and calendar.in_the_past,
            "kind = 'expiry' and ordinal is null and arrival in (" ~ behind ~ ')',
            'it has rows that have expired, and nothing says whether they had on its date'
        ]
    ] if is_set and dedup_merge._finds_rows(run, 'look for an obstacle', chain, condition) %}
        {% set advice = dedup_merge._last_resort() if calendar.in_the_past
            else 'Load new extracts one run at a time, in their order.' %}
        {{ return([
            dedup_merge._untaken_finding(run, layout, calendar, '(is_had or not is_newest)', obstacle, advice)
        ]) }}
    {% endfor %}
    {{ return([]) }}
{% endmacro %}


{#- For a late or reread extract. No check of the history refuses either way. -#}
{% macro _last_resort() %}
    {{ return('You can always leave the extract out in the model. Or undo the runs since its date, if the change log '
        ~ 'has them, and load the extracts one run at a time.') }}
{% endmacro %}


{% macro _untaken_finding(run, layout, calendar, condition, obstacle, advice) %}
    {% set columns = (layout.scope + [layout.extracted_at]) | unique(attribute='slot') | list %}
    {{ return(dedup_merge._new_finding(
        'the history cannot take an earlier extract, since ' ~ obstacle ~ '.',
        [dedup_merge._example_keys(run, columns, calendar.rows, 'is_pending and ' ~ condition), advice],
        guard='history',
        effect="That gives the history only the newest extract, and passes over the batch's others for good."
    )) }}
{% endmacro %}
