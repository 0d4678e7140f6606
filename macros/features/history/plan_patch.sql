{#- The plan for what the table passes over: earlier extracts, and held rows that were overtaken. Each is the truth for
    its stretch of time, after which the history goes on as it was. -#}

{#- Returns the history with its rows and findings. Where that cannot be done, it takes only the change set. -#}
{% macro _with_patch(run, plan, history) %}
    {% set layout, batch = plan.layout, plan.batch %}
    {% set calendar = batch.calendar if batch.calendar and not batch.calendar.obstacle else none %}
    {% set extracts = calendar and dedup_merge._timed_extracts(run, layout, history, calendar) %}
    {% set sighted = calendar and dedup_merge._sight_extracts(run, plan, history, extracts) %}
    {% set events = dedup_merge._events_so_far(history) %}
    {% set met = events and dedup_merge._current_events(layout, history, events) %}
    {% set arrivals = met and dedup_merge._scratch(
        run, 'arrivals', dedup_merge._arrivals_sql(run, layout, history, met)
    ) %}
    {% set released = plan.released and dedup_merge._released_drafts(run, layout, history, plan.released) %}
    {% set comings = released and dedup_merge._released_comings(layout, history, released, arrivals) %}
    {% set lacking = arrivals and calendar and calendar.in_the_past and dedup_merge._lacking_columns(layout, history) %}
    {% set completed = lacking
        and dedup_merge._with_replaced_values(layout, history, sighted.rows, arrivals, lacking) %}
    {% set sources = dedup_merge._stored_sources(run, layout, history, arrivals, calendar, extracts, sighted, released)
        + [
        {
            'rows': completed or sighted and sighted.rows,
            'previous_ordinal': completed and 'previous_ordinal',
            'is_sighted': 'true'
        },
        {'rows': comings and dedup_merge._released_sightings(layout, history, comings), 'held_until': 'held_until'}
    ] %}
    {% set can_miss = calendar and (calendar.in_the_past or run.settings.removes_absent) %}
    {% set judging = can_miss and dedup_merge._judging_extracts(layout, extracts, sighted.rows) %}
    {% set judges = judging and dedup_merge._next_judges(layout, judging, arrivals) %}
    {% set may_be_stale = layout.recency and arrivals %}
    {% set select = dedup_merge._chain_sql(run, layout, history, sources, judges, may_be_stale) %}
    {% set chain = dedup_merge._scratch(run, 'chain', select, dedup_merge._scope_options(run)) %}
    {% set drafts = dedup_merge._cte('changed', dedup_merge._drafts_of_changes_sql(run, plan, history)) %}
    {% set listed = dedup_merge._list_of_chain(run, layout, history, chain, drafts) %}
    {% set late = dedup_merge._late_in_patch(run, plan, history, chain, sighted, comings) %}
    {% set numbered = dedup_merge._rearranged(run, layout, history, listed, late, is_patched=true) %}
    {% set refusals = can_miss and (
        dedup_merge._check_missed_runs(run, layout, calendar, extracts, chain)
        or calendar.in_the_past and dedup_merge._check_stretch_ends(run, plan, extracts, numbered)
    ) %}
    {% if refusals %}
        {{ return(dict(dedup_merge._with_batch(run, plan, history), findings=refusals)) }}
    {% endif %}
    {% set adding = dedup_merge._rearranged_sql(run, layout, history, numbered, arrivals or chain) %}
    {% set rows = dedup_merge._scratch(run, 'events', adding) %}
    {% set findings = (sighted.findings or [])
        + (dedup_merge._check_extracts_brake(run, layout, extracts, chain) if can_miss else []) %}
    {{ return(dict(history, rows=rows, findings=findings)) }}
{% endmacro %}


{#- The drafts that are placed by their versions, or none. -#}
{% macro _late_in_patch(run, plan, history, chain, sighted, released) %}
    {% if not plan.layout.recency %}
        {{ return(none) }}
    {% endif %}
    {% set stale = dedup_merge._subset('stale', chain, "is_stale and kind <> 'expiry'") %}
    {% set drafts = dedup_merge._all_events(history, (sighted.late or []) + [
        dedup_merge._late_drafts(run, plan, history),
        sighted and dedup_merge._finds_rows(run, 'look for a stale row', stale) and stale,
        released and dedup_merge._uncorrected(run, plan.layout, history, released, chain)
    ]) %}
    {{ return(drafts and dedup_merge._first_comings(plan.layout, drafts)) }}
{% endmacro %}


{#- The chain's sources among the stored events: those that stand, and those that go on where a stretch ends. -#}
{% macro _stored_sources(run, layout, history, arrivals, calendar, extracts, sighted, released) %}
    {% if not arrivals %}
        {{ return([]) }}
    {% endif %}
    {% set in_the_past = calendar and calendar.in_the_past %}
    {% set pending = in_the_past and dedup_merge._subset('pending', extracts, 'is_pending') %}
    {#- Extracts that are only numbered have no stretch, so all that a run which was cut off made of them goes. -#}
    {% set is_finished = calendar and run.past.cut_off_number
        and 'run_number <= %d or added_in = %d' % (run.past.last.number, run.past.number) %}
    {% set standing = dedup_merge._standing_events(layout, history, arrivals, pending, sighted.rows) if in_the_past
        else dedup_merge._subset('finished', arrivals, is_finished) %}
    {% set ends = in_the_past and dedup_merge._subset('ends', extracts, 'is_end') %}
    {% set ending = released and 'select %s, held_until as arrival from %s'
        % (dedup_merge._list(layout.key), released) %}
    {% set held_ends = ending and dedup_merge._cte('ends', ending) %}
    {{ return([
        {'rows': standing, 'previous_ordinal': 'previous_ordinal', 'is_outdated': 'is_outdated'},
        {'rows': ends and dedup_merge._resumed_events(run, layout, history, arrivals, ends, layout.scope)},
        {'rows': ending and dedup_merge._resumed_events(run, layout, history, arrivals, held_ends, layout.key)}
    ]) }}
{% endmacro %}
