{#- A part of `enlist`: the next edition of the keys that wait out their grace, with their count.
    A partial batch neither misses a key nor sights it. -#}
{% macro _with_waiting_keys(run, layout, batch, stored, suspects, changes) %}
    {% do dedup_merge._enter(run, 'enlist') %}
    {% set before = dedup_merge._has_state(run, layout, 'missing') and dedup_merge._waiting_keys(run, layout) %}
    {% if not run.judges_absence or not (before or changes.absences) %}
        {% set waiting = dedup_merge._count(run, 'waiting keys', before) if before else 0 %}
        {{ return(dict(changes, counts=dict(changes.counts, missing=waiting))) }}
    {% endif %}
    {% set judges_all = changes.absences and not layout.scope and not run.settings.absence_where %}
    {% set unsighted = before and not judges_all and dedup_merge._unsighted_keys(run, layout, batch, before) %}
    {% set unjudged = unsighted and dedup_merge._unjudged_keys(layout, stored, suspects, changes, unsighted) %}
    {% set listed = dedup_merge._still_waiting(layout, changes, unjudged) %}
    {% set rows = dedup_merge._scratch(run, 'waiting', 'select * from ' ~ listed) if unjudged else listed %}
    {% set counting %}
        select
            count(*) as waiting,
            count(case when is_new then 1 end) as new_keys,
            {{ '(select count(*) from ' ~ before ~ ')' if before else 0 }} as waited,
            {{ '(select count(*) from ' ~ changes.absences ~ ' where is_new)' if changes.absences else 0 }} as missed
        from {{ rows }}
    {% endset %}
    {% set counted = dedup_merge._figures(run, 'count waiting keys', counting) %}
    {% set columns = dedup_merge._missing_columns(layout) %}
    {% set roster = dedup_merge._new_roster(suffix='missing', columns=columns, own=['missed_at'], rows=rows) %}
    {{ return(dict(
        changes,
        counts=dict(changes.counts, missing=counted.waiting),
        missed=counted.missed,
        rosters=changes.rosters + ([roster] if counted.new_keys or counted.waiting != counted.waited else [])
    )) }}
{% endmacro %}
