{#- Makes the change set, and counts it. -#}
{% macro _classify(run, layout, batch, stored, suspects, winners) %}
    {% do dedup_merge._enter(run, 'classify') %}
    {% do dedup_merge._announce(run, 'classifying') %}
    {% set decisions = dedup_merge._decisions_sql(run, layout, suspects, winners.rows, expires=run.expire_when) %}
    {% set make = dedup_merge._stored_changes if dedup_merge._stores_changes(run, suspects.route)
        else dedup_merge._unstored_changes %}
    {% set changes = make(run, layout, batch, suspects, decisions) %}
    {% set changes = dedup_merge._with_counts(run, layout, batch, suspects, winners, changes) %}
    {% set counts = changes.counts %}

    {% set has_last_values = run.settings.remove_as == 'tombstone' and changes.causes.marker and counts.duplicates %}
    {% set last_values = has_last_values and dedup_merge._with_last_values_sql(run, layout, suspects, changes) %}
    {{ return(dict(
        changes,
        rows=dedup_merge._scratch(run, 'last_values', last_values) if last_values else changes.rows,
        copied=suspects.copied,
        bounds=suspects.bounds,
        batch_size=suspects.batch_size,
        live_after=stored.live + counts.inserted + counts.restored - counts.deleted,
        findings=winners.findings
    )) }}
{% endmacro %}


{% macro _unstored_changes(run, layout, batch, suspects, decisions) %}
    {% set removals, absences = dedup_merge._find_absences(run, layout, batch, suspects, scopes=none)
        if batch.shows_absence else (none, none) %}
    {% set rows = dedup_merge._cte('changes', [decisions, removals] | select | join('\n        union all\n')) %}
    {{ return(dedup_merge._new_changes(rows=rows, match=suspects.match, absences=absences)) }}
{% endmacro %}


{% macro _stored_changes(run, layout, batch, suspects, decisions) %}
    {% set options = ['dedup_expire_when'] if run.expire_when else [] %}
    {% set can_wait = dedup_merge._counts_with_changes(run, batch) %}
    {% set table = dedup_merge._scratch(run, 'changes', decisions, options, can_wait) %}
    {% if not batch.shows_absence and not run.expire_when %}
        {{ return(dedup_merge._new_changes(rows=table, match=suspects.match)) }}
    {% endif %}
    {{ return(dedup_merge._changes_with_removals(run, layout, batch, suspects, table)) }}
{% endmacro %}


{#- Adds the stored rows that the batch has no row for, and that go because they are absent or expired. -#}
{% macro _changes_with_removals(run, layout, batch, suspects, table) %}
    {% set scopes = dedup_merge._find_scopes(run, layout, suspects, table) if batch.shows_absence else none %}
    {% set removals, absences = dedup_merge._find_absences(run, layout, batch, suspects, scopes)
        if batch.shows_absence else (none, none) %}
    {% if removals %}
        {% do dedup_merge._add_removals(run, layout, table, 'absent keys', removals, dedup_merge._scope_options(run)) %}
    {% endif %}
    {% if run.expire_when and suspects.stored_rows %}
        {% set select = dedup_merge._expiries_sql(run, layout, suspects, table) %}
        {% do dedup_merge._add_removals(run, layout, table, 'expired keys', select, ['dedup_expire_when']) %}
    {% endif %}
    {{ return(dedup_merge._new_changes(rows=table, match=suspects.match, scopes=scopes, absences=absences)) }}
{% endmacro %}


{#- Returns the SELECT of the removals for absence and, under a grace, a table of all absent rows, due or not. -#}
{% macro _find_absences(run, layout, batch, suspects, scopes) %}
    {% set in_scope = dedup_merge._rows_in_scope(run, layout, suspects.stored_rows, scopes) %}
    {% set absent = dedup_merge._unsent_rows(layout, suspects, in_scope) %}
    {% set absences = dedup_merge._time_absences(run, layout, batch, absent) if run.settings.absence_grace_hours
        else none %}
    {% set due = dedup_merge._subset('due', absences, 'is_due') if absences else absent %}
    {{ return((dedup_merge._removals_sql(run, layout, due, run.settings.on_absence, 'absence'), absences)) }}
{% endmacro %}


{% macro _time_absences(run, layout, batch, absent) %}
    {% set before = dedup_merge._has_state(run, layout, 'missing') and dedup_merge._waiting_keys(run, layout) %}
    {% set waiting = before and dedup_merge._unsighted_keys(run, layout, batch, before) %}
    {% set select = dedup_merge._timed_absences_sql(run, layout, batch, absent, waiting) %}
    {{ return(dedup_merge._scratch(run, 'absences', select, dedup_merge._scope_options(run))) }}
{% endmacro %}


{#- The options whose SQL a SELECT of the rows in scope holds. -#}
{% macro _scope_options(run) %}
    {{ return(['dedup_absence_where'] if run.settings.absence_where else []) }}
{% endmacro %}


{#- None if absence is judged in the whole table.
    Where the scopes hold no NULL they are joined with a plain `=`, by which an engine can skip partitions. -#}
{% macro _find_scopes(run, layout, suspects, decided) %}
    {% if run.touched.groups %}
        {{ return(dedup_merge._touched_scopes(run, layout, suspects)) }}
    {% elif run.touched or not layout.scope %}
        {{ return(none) }}
    {% endif %}
    {% set rows = dedup_merge._scratch(run, 'scopes', dedup_merge._scopes_sql(layout, decided)) %}
    {% set counted = dedup_merge._count_values(run, 'count scopes', layout.scope, rows) %}
    {% do dedup_merge._seam('_expect_scopes')(run) %}
    {% set nullable = dedup_merge._columns_with_nulls(layout.scope, counted) %}
    {{ return(dedup_merge._new_scopes(rows, dedup_merge._new_match(layout.scope, nullable))) }}
{% endmacro %}


{#- Held rows are judged in these scopes too, and have no index. -#}
{% macro _touched_scopes(run, layout, suspects) %}
    {% set scopes = dedup_merge._touched_as_scopes(run.touched, layout.scope or layout.key) %}
    {% set match = scopes.match %}
    {% set probes = suspects.match.probes and not layout.quarantine
        and dedup_merge._probes_touched(run, match.columns, match.nullable, has_index=not layout.scope) %}
    {% do dedup_merge._seam('_expect_scopes')(run) %}
    {{ return(dict(scopes, match=dict(match, probes=probes))) }}
{% endmacro %}


{% macro _add_removals(run, layout, table, purpose, select, options) %}
    {% set names = 'action, cause, is_tied, thaws, is_winner, remembers, ' ~ dedup_merge._list(layout.located) %}
    {% set insert = 'insert into ' ~ table ~ ' (' ~ names ~ ')\n' ~ dedup_merge._readable(select) %}
    {% do dedup_merge._execute_user_sql(run, purpose, insert, options) %}
{% endmacro %}
