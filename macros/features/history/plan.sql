{#- Works out the events that the run adds to the history. Nothing is written yet. -#}
{% macro _plan_history(run, plan) %}
    {% if not run.settings.history %}
        {{ return(plan) }}
    {% endif %}
    {% do dedup_merge._enter(run, 'plan history', 'planning the history') %}
    {% set layout, batch, stored, changes = plan.layout, plan.batch, plan.stored, plan.changes %}
    {% set history = dedup_merge._history_so_far(run, layout, stored) %}
    {% set pending = batch.passed_over and dedup_merge._extracts_to_stack(run, layout, batch) %}
    {% set history = dedup_merge._with_stack(run, layout, batch, stored, changes, history, pending) if pending
        else dedup_merge._with_batch(run, layout, batch, plan.candidates, changes, history) %}
    {% if changes.thaws or pending and (layout.scope or dedup_merge._without(layout.updatable, layout.compared)) %}
        {% do dedup_merge._end_on_the_table(run, layout, batch, stored, changes, history) %}
    {% endif %}
    {% set size = dedup_merge._count(run, 'events', history.rows) if history.rows else 0 %}
    {{ return(dict(
        plan,
        history=dict(history, size=size),
        changes=dict(changes, is_braked=pending),
        findings=plan.findings + history.findings,
        is_change=plan.is_change or size
    )) }}
{% endmacro %}


{% macro _describe_history(run, plan) %}
    {% set dropped = ['The history so far would be dropped.'] if 'history' in run.session.lifted else [] %}
    {% set gained = 'Versions and removals that the history would gain: ' %}
    {{ return(dropped + ([gained ~ plan.history.size] if plan.history else [])) }}
{% endmacro %}


{% macro _with_batch(run, layout, batch, candidates, changes, history) %}
    {% set has_unwritten = layout.recency
        and (changes.counts.duplicates or changes.actions.stale or run.settings.delete_when or run.expire_when) %}
    {% if history.stored_events and not has_unwritten and not dedup_merge._rows_to(changes.actions) %}
        {{ return(history) }}
    {% endif %}
    {% set brought %}
        {{ dedup_merge._brought_by_changes_sql(run, layout, history, batch, changes) }}
        {% if has_unwritten %}
        union all
        {{ dedup_merge._brought_unwritten_sql(run, layout, history, candidates, changes) }}
        {% endif %}
    {% endset %}
    {{ return(dict(history, rows=dedup_merge._place_events(run, layout, history, brought, changes.match))) }}
{% endmacro %}


{#- Returns a table of the events that come of what the batch brought. -#}
{% macro _place_events(run, layout, history, select, match) %}
    {% set joined = dedup_merge._new_match(match.columns, match.nullable) %}
    {% set events = dedup_merge._all_events(history, [dedup_merge._own_events(history), history.catch_up]) %}
    {% if not events %}
        {% set brought = dedup_merge._cte('brought', select) %}
        {% set placing = dedup_merge._events_in_turn_sql(run, layout, history, brought, joined) %}
        {{ return(dedup_merge._scratch(run, 'events', placing)) }}
    {% endif %}
    {% set brought = dedup_merge._scratch(run, 'brought', select) %}
    {#- A history outgrows its table, so the keys' events are looked up in its index, if all are there. -#}
    {% set is_all_stored = history.has_key_types and not history.catch_up %}
    {% set lookup = dedup_merge._match_in_state(run, 'history', match) if is_all_stored else joined %}
    {% set meeting %}
        select events.*
        from {{ dedup_merge._keys_of('brought_keys', layout.key, brought) }} as brought
        {{ dedup_merge._lookup_join(lookup, events, 'events', 'brought') }}
        where events.life is not null
    {% endset %}
    {% set met = dedup_merge._scratch(run, 'met', meeting) if layout.recency else dedup_merge._cte('met', meeting) %}
    {% set place = dedup_merge._events_by_version_sql if layout.recency else dedup_merge._events_in_turn_sql %}
    {{ return(dedup_merge._scratch(run, 'events', place(run, layout, history, brought, joined, met))) }}
{% endmacro %}


{#- The open intervals follow the table. It takes only the newest extracts of a stack, so it may hold other values in
    the columns that are not compared, or keep a key that left through another scope. And a row that replaces a version
    from the future is not the last of its life. -#}
{% macro _end_on_the_table(run, layout, batch, stored, changes, history) %}
    {% set events = dedup_merge._all_events(history,
        [dedup_merge._own_events(history), history.catch_up, history.rows]) %}
    {% set planned = dedup_merge._planned_rows(layout, changes, stored.rows) %}
    {% set number = run.past.number | string %}
    {% set select = dedup_merge._catch_up_events_sql(run, layout, history, events, planned, batch.extracts, number) %}
    {% set unwritten = 'select catch_up.*, false from ' ~ dedup_merge._cte('catch_up', select) ~ ' as catch_up' %}
    {% set insert = 'insert into ' ~ history.rows ~ '\n' ~ dedup_merge._readable(unwritten) %}
    {% do dedup_merge._execute(run, 'last values', insert) %}
{% endmacro %}
