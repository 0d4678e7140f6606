{#- A part of `enlist`: the next edition of the quarantine, with its count and its brake. -#}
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
