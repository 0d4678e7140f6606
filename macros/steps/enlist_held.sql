{#- A part of `enlist`: the next edition of the quarantine, with its count and its brake. -#}
{% macro _with_held_rows(run, layout, batch, stored, suspects, changes) %}
    {% do dedup_merge._enter(run, 'enlist') %}
    {% set quarantine, has_rules = layout.quarantine, run.settings.quarantine_when %}
    {% set counts = dict(changes.counts, quarantined=suspects.held) if has_rules else changes.counts %}
    {#- Models that read the quarantine need its table, even if that is empty. -#}
    {% set needs_table = has_rules and not quarantine.has_columns %}
    {% if not (quarantine.size or suspects.held or needs_table) %}
        {{ return(dict(changes, counts=counts)) }}
    {% endif %}
    {% set set_aside = dedup_merge._held_keys_set_aside(run, layout, stored, suspects) %}
    {% set select = dedup_merge._held_rows_sql(run, layout, batch, suspects, changes, set_aside) %}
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
        is_changed=counted.newly_held or counted.staying < quarantine.size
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


{#- The stored rows of the held keys that a sift found unchanged, or none. To find them takes another pass over the
    table, so it pays to ask first whether the sift lost sight of any held key. -#}
{% macro _held_keys_set_aside(run, layout, stored, suspects) %}
    {% if not (suspects.settled and layout.quarantine.size) %}
        {{ return(none) }}
    {% endif %}
    {% set match = dedup_merge._new_match(layout.key) %}
    {% set unsent = dedup_merge._unsent_rows(layout, suspects, layout.quarantine.rows) %}
    {% set unsifted = dedup_merge._rows_without_keys('unsifted', match, unsent, suspects.copied) %}
    {% if not dedup_merge._has_rows(run, 'look for held keys set aside', unsifted) %}
        {{ return(none) }}
    {% endif %}
    {% set live = dedup_merge._subset('live', stored.rows, dedup_merge._is_live(layout)) %}
    {{ return(dedup_merge._rows_with_keys('set_aside', match, live, unsifted)) }}
{% endmacro %}
