{#- Makes the change set and counts it. Returns the plan with it, and with what the features make of it. -#}
{% macro _classify(run, plan, winners) %}
    {% do dedup_merge._enter(run, 'classify', 'classifying') %}
    {% set layout, batch, candidates = plan.layout, plan.batch, plan.candidates %}
    {% set filling = layout.filled and dedup_merge._fills(run, plan, candidates.rows, winners.rows) %}
    {% set fills = filling and filling.rows %}
    {% set decisions = dedup_merge._decisions_sql(run, layout, candidates, winners.rows, fills, run.expire_when) %}
    {% set changes = dedup_merge._new_changes(match=candidates.match) %}
    {% if dedup_merge._stores_changes(run, candidates.route) %}
        {% set options = ['dedup_expire_when'] if run.expire_when else [] %}
        {% set can_wait = dedup_merge._counts_with_changes(run, batch) %}
        {% set changes = dict(changes, rows=dedup_merge._scratch(run, 'changes', decisions, options, can_wait)) %}
        {% set may_remove = batch.shows_absence or run.expire_when %}
        {% set changes = dedup_merge._with_removals(run, plan, changes) if may_remove else changes %}
    {% else %}
        {% set changes = dedup_merge._as_query(run, plan, changes, decisions) %}
    {% endif %}
    {% if fills and dedup_merge._traced(layout) %}
        {% set changes = dedup_merge._with_late_values(run, plan, fills, changes) %}
    {% endif %}
    {% set changes = dedup_merge._with_counts(run, plan, winners, changes) %}
    {% set findings = layout.findings + batch.findings + plan.stored.findings + winners.findings
        + (filling.findings if filling else []) %}
    {% set plan = dict(plan, changes=changes, findings=findings) %}
    {% if run.settings.remove_as == 'tombstone' and changes.causes.marker and changes.counts.duplicates %}
        {% set plan = dedup_merge._with_last_values(run, plan) %}
    {% endif %}
    {{ return(dedup_merge._through_features(run, 'plan', plan)) }}
{% endmacro %}


{#- A change set that is not stored has its removals in the same SELECT. -#}
{% macro _as_query(run, plan, changes, decisions) %}
    {% set changes = dedup_merge._with_absent_rows(run, plan, changes) if plan.batch.shows_absence else changes %}
    {% set removals = changes.absent
        and dedup_merge._removals_sql(run, plan.layout, changes.absent, run.settings.on_absence, 'absence') %}
    {% set select = [decisions, removals] | select | join('\n        union all\n') %}
    {{ return(dict(changes, rows=dedup_merge._cte('changes', select))) }}
{% endmacro %}


{#- The plan in which each row that a marker tombstones has first taken the update that its batch brought. -#}
{% macro _with_last_values(run, plan) %}
    {% set layout, candidates, changes = plan.layout, plan.candidates, plan.changes %}
    {% set earlier = dedup_merge._rows_before_markers(run, layout, candidates, changes) %}
    {% set winning = dedup_merge._cte('winners', dedup_merge._winners_sql(run, layout, earlier)) %}
    {% set filling = layout.filled and dedup_merge._fills(run, plan, earlier, winning) %}
    {% set updating = dedup_merge._last_values_sql(run, layout, candidates, winning, filling and filling.rows) %}
    {% set select = dedup_merge._with_updates_sql(run, layout, changes, dedup_merge._cte('updates', updating)) %}
    {% set changes = dict(changes, rows=dedup_merge._scratch(run, 'last_values', select)) %}
    {{ return(dict(plan, changes=changes, findings=plan.findings + (filling.findings if filling else []))) }}
{% endmacro %}


{#- Adds the stored rows that the batch has no row for, and that go because they are absent or expired. -#}
{% macro _with_removals(run, plan, changes) %}
    {% set layout, candidates = plan.layout, plan.candidates %}
    {% if plan.batch.shows_absence %}
        {% set changes = dict(changes, scopes=dedup_merge._find_scopes(run, layout, candidates, changes.rows)) %}
        {% set changes = dedup_merge._with_absent_rows(run, plan, changes) %}
        {% set select = dedup_merge._removals_sql(run, layout, changes.absent, run.settings.on_absence, 'absence') %}
        {% set options = dedup_merge._scope_options(run) %}
        {% do dedup_merge._add_removals(run, layout, changes.rows, 'absent keys', select, options) %}
    {% endif %}
    {% if run.expire_when and candidates.stored_rows %}
        {% set select = dedup_merge._expiries_sql(run, layout, candidates, changes.rows) %}
        {% do dedup_merge._add_removals(run, layout, changes.rows, 'expired keys', select, ['dedup_expire_when']) %}
    {% endif %}
    {{ return(changes) }}
{% endmacro %}


{% macro _with_absent_rows(run, plan, changes) %}
    {% set in_scope = dedup_merge._rows_in_scope(run, plan.layout, plan.candidates.stored_rows, changes.scopes) %}
    {% set absent = dedup_merge._unsent_rows(plan.layout, plan.candidates, in_scope) %}
    {{ return(dedup_merge._through_features(run, 'filter_removals', dict(changes, absent=absent), plan)) }}
{% endmacro %}


{#- The options whose SQL a SELECT of the rows in scope holds. -#}
{% macro _scope_options(run) %}
    {{ return(['dedup_absence_where'] if run.settings.absence_where else []) }}
{% endmacro %}


{#- None if absence is judged in the whole table.
    Where the scopes hold no NULL they are joined with a plain `=`, by which an engine can skip partitions. -#}
{% macro _find_scopes(run, layout, candidates, decided) %}
    {% if run.coverage.groups %}
        {% set scopes = dedup_merge._covered_scopes(run.coverage, layout.scope or layout.key) %}
        {% do dedup_merge._seam('_expect_join')(run, 'scopes') %}
        {#- Flagged rows are judged in these scopes too, and have no index. -#}
        {% set match = dedup_merge._match_in_coverage(run, scopes.match, has_index=not layout.scope)
            if candidates.match.probes and not layout.flag else scopes.match %}
        {{ return(dict(scopes, match=match)) }}
    {% elif run.coverage or not layout.scope %}
        {{ return(none) }}
    {% endif %}
    {#- The value combinations that the winners bring. -#}
    {% set select %}
        select distinct {{ dedup_merge._list(layout.scope, 'sent_{slot} as {slot}') }}
        from {{ decided }}
        where is_winner and action <> 'stale' and cause <> 'marker'
    {% endset %}
    {% set rows = dedup_merge._scratch(run, 'scopes', select) %}
    {% set counted = dedup_merge._count_values(run, 'count scopes', layout.scope, rows) %}
    {% do dedup_merge._seam('_expect_join')(run, 'scopes') %}
    {% set nullable = dedup_merge._columns_with_nulls(layout.scope, counted) %}
    {{ return(dedup_merge._new_scopes(rows, dedup_merge._new_match(layout.scope, nullable))) }}
{% endmacro %}


{% macro _add_removals(run, layout, table, purpose, select, options) %}
    {% set names = 'action, cause, is_tied, thaws, is_winner, remembers, ' ~ dedup_merge._list(layout.located) %}
    {% set insert = 'insert into ' ~ table ~ ' (' ~ names ~ ')\n' ~ dedup_merge._readable(select) %}
    {% do dedup_merge._execute_user_sql(run, purpose, insert, options) %}
{% endmacro %}
