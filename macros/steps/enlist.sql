{#- Returns the change set with the rosters that the run replaces, and with their counts. Nothing is written yet. -#}
{% macro _enlist(run, layout, batch, stored, suspects, changes) %}
    {% set changes = dedup_merge._with_held_rows(run, layout, batch, stored, suspects, changes) if layout.quarantine
        else changes %}
    {{ return(dedup_merge._with_waiting_keys(run, layout, batch, stored, suspects, changes)
        if run.settings.absence_grace_hours else changes) }}
{% endmacro %}


{% macro _with_held_rows(run, layout, batch, stored, suspects, changes) %}
    {% do dedup_merge._enter(run, 'enlist') %}
    {% set quarantine, has_rules = layout.quarantine, run.settings.quarantine_when %}
    {% set counts = dict(changes.counts, quarantined=suspects.held) if has_rules else changes.counts %}
    {#- Models that read the quarantine need its table, even if that is empty. -#}
    {% set needs_table = has_rules and not quarantine.has_columns %}
    {% set before = dedup_merge._count(run, 'rows held before', batch.held_before) if batch.held_before else 0 %}
    {% if not (before or suspects.held or needs_table) %}
        {{ return(dict(changes, counts=counts)) }}
    {% endif %}
    {% set select = dedup_merge._held_rows_sql(run, layout, batch, stored, suspects, changes) %}
    {% set rows = dedup_merge._scratch(run, 'held', select, dedup_merge._scope_options(run)) %}
    {% set counting %}
        select
            count(former_rules) as staying,
            count(case when copies > 0 or rules <> former_rules then 1 end) as touched,
            coalesce(sum(case when former_rules is null then copies end), 0) as newly_held
        from {{ rows }}
    {% endset %}
    {% set counted = dedup_merge._figures(run, 'count the quarantine', counting) %}
    {% set roster = dedup_merge._new_roster(
        suffix='held',
        columns=quarantine.columns,
        own=dedup_merge._quarantine_fields(),
        rows=rows,
        is_changed=counted.newly_held or counted.staying < before
    ) %}
    {% set is_due = roster.is_changed or counted.touched or not quarantine.has_columns %}
    {% set sent = suspects.batch_size + suspects.held - batch.released %}
    {{ return(dict(
        changes,
        counts=counts,
        rosters=changes.rosters + ([roster] if is_due else []),
        findings=changes.findings + dedup_merge._check_quarantine_brake(run, layout, rows, counted.newly_held, sent)
    )) }}
{% endmacro %}


{#- A partial batch neither misses a key nor sights it. -#}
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
    {% set missed = dedup_merge._subset('missed', changes.absences, 'is_new') if counted.missed else none %}
    {% set changes = dict(changes, counts=dict(changes.counts, missing=counted.waiting)) %}
    {{ return(dict(
        changes,
        rosters=changes.rosters + ([roster] if counted.new_keys or counted.waiting != counted.waited else []),
        findings=changes.findings + dedup_merge._check_brake(run, layout, stored, changes, missed, counted.missed)
    )) }}
{% endmacro %}
