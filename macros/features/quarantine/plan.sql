{#- What becomes of the quarantine, with its count and its brake. -#}
{% macro _plan_quarantine(run, plan) %}
    {% set layout, batch, candidates, changes = plan.layout, plan.batch, plan.candidates, plan.changes %}
    {% set quarantine, has_rules = layout.quarantine, run.settings.quarantine_when %}
    {% if has_rules %}
        {% set plan = dict(plan, changes=dict(changes, counts=dict(changes.counts, quarantined=candidates.withheld))) %}
    {% endif %}
    {#- Models that read the quarantine need its table, even if that is empty. -#}
    {% if not quarantine or not (quarantine.size or candidates.withheld or has_rules and not quarantine.has_columns) %}
        {{ return(plan) }}
    {% endif %}
    {% do dedup_merge._enter(run, 'plan quarantine') %}
    {% set unchanged = quarantine.size and dedup_merge._unchanged_among(run, plan, quarantine.rows) %}
    {% set at_stake = dedup_merge._held_rows_at_stake(run, plan, unchanged) %}
    {% set select = dedup_merge._held_rows_sql(
        run, layout, dict(batch, held_before=at_stake), candidates, changes, unchanged
    ) %}
    {% set rows = dedup_merge._scratch(run, 'held', select, dedup_merge._scope_options(run)) %}
    {% set counting %}
        select
            {{ '(select count(*) from ' ~ at_stake ~ ')' if at_stake else 0 }} - count(former_rules) as leaving,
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
        is_changed=counted.newly_held or counted.leaving
    ) %}
    {% set is_due = roster.is_changed or counted.touched or not quarantine.has_columns %}
    {% if is_due %}
        {% set dated = [layout.extracted_at.slot] if layout.extracted_at else [] %}
        {% set times = ['last_seen'] + dated | reject('in', dedup_merge._each(layout.key, '{slot}')) | list %}
        {% set roster = dedup_merge._as_amendment(run, roster, quarantine.edition, at_stake, times) %}
    {% endif %}
    {% set sent = candidates.batch_size + candidates.withheld - batch.released %}
    {% set findings = dedup_merge._check_quarantine_brake(run, layout, rows, counted.newly_held, sent) %}
    {{ return(dict(plan, rosters=plan.rosters + ([roster] if is_due else []), findings=plan.findings + findings)) }}
{% endmacro %}
