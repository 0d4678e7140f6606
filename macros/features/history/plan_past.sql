{#- The history that the batch meets. Its last events must be the table's rows, so where that is in doubt it gets events
    to `catch_up`. They describe the table before this run, and outlast its undo. -#}
{% macro _history_so_far(run, plan) %}
    {% set layout, stored = plan.layout, plan.stored %}
    {% if run.is_fresh %}
        {{ return(dedup_merge._blank_history(run, layout)) }}
    {% elif 'history' not in run.session.state or not dedup_merge._key_keeps_history(run, layout) %}
        {{ return(dedup_merge._caught_up(run, plan, dedup_merge._started_history(run, layout, stored))) }}
    {% endif %}
    {% set returning = dedup_merge._returning_columns(run, layout) %}
    {% set logged = run.past.shape if run.past.shape.timeline else layout.shape %}
    {% set history = dedup_merge._with_format_2_copied(run, dedup_merge._open_history(run, layout, logged)) %}
    {% set history = dedup_merge._rekeyed(run, layout, history, logged) if 'history' in layout.outdated else history %}
    {% set is_in_doubt = returning or layout.changed_settings or stored.repair or run.settings.force
        or run.past.cut_off_number or not run.past.shape.timeline or stored.live != run.past.last.live_after
        or history.migrated %}
    {{ return(dedup_merge._caught_up(run, plan, history) if is_in_doubt else history) }}
{% endmacro %}


{#- Times have a zone unless the model's own have none. They can always hold the run's time. -#}
{% macro _blank_history(run, layout) %}
    {% set has_zone = not layout.valid_from or dedup_merge._type_family(layout.valid_from.base) == 'timestamptz' %}
    {{ return(dedup_merge._new_history(
        columns=dedup_merge._model_columns(layout),
        time_type=run.dialect.timestamptz if has_zone else run.dialect.timestamp,
        timeline=layout.shape.timeline
    )) }}
{% endmacro %}


{% macro _started_history(run, layout, stored) %}
    {% set history = dedup_merge._blank_history(run, layout) %}
    {% set deletes = dedup_merge._meets_remembered_deletes(run, layout)
        and dedup_merge._all_remembered_deletes(run, layout) %}
    {% set extracts = dedup_merge._last_applied_extracts(run, layout) %}
    {% set select = dedup_merge._first_drafts_sql(run, layout, history, stored.rows, extracts, deletes) %}
    {% set drafts = dedup_merge._cte('first_drafts', select) %}
    {% set order = dedup_merge._each(layout.recency, 'events.{slot} asc nulls first') + ["events.kind = 'marker'"] %}
    {% set listed = deletes and dedup_merge._list_in_turn(run, layout, history, none, drafts, order) %}
    {% set events = dedup_merge._scratch(run, 'events', dedup_merge._appended_sql(run, layout, history, listed))
        if deletes else dedup_merge._place_drafts(run, layout, history, drafts, stored.match) %}
    {{ return(dict(history, catch_up=dedup_merge._as_of_run(run, history, events, 0))) }}
{% endmacro %}


{% macro _rekeyed(run, layout, history, logged) %}
    {% set former = dict(layout, **dedup_merge._logged_roles(run, logged, history.columns)) %}
    {% set as_logged = dict(history, timeline=dedup_merge._timeline_of(run, logged)) %}
    {% set events = dedup_merge._scratch(
        run, 'rekeyed', dedup_merge._rekeyed_events_sql(run, layout, former, as_logged)
    ) %}
    {{ return(dict(history, stored_events=none, catch_up=events)) }}
{% endmacro %}


{#- What the table has come to hold outside a run counts from this one on. What a run that was cut off has written
    counts from its extract. -#}
{% macro _caught_up(run, plan, history) %}
    {% set layout = plan.layout %}
    {% set extracts = dedup_merge._last_applied_extracts(run, layout)
        if run.past.cut_off_number else plan.batch.new_extracts %}
    {% set events = dedup_merge._follow_table(run, layout, history, plan.stored.rows, extracts, is_final=false) %}
    {% if not events %}
        {{ return(history) }}
    {% elif history.stored_events %}
        {% set keys = dedup_merge._counted(dedup_merge._count(run, 'catch_up', events), 'key') %}
        {% do dedup_merge._say(run.name, 'the history follows the table in ' ~ keys ~ ' where the two differed.') %}
    {% endif %}
    {% set catch_up = dedup_merge._as_of_run(run, history, events, run.past.number - 1) %}
    {{ return(dict(history, catch_up=dedup_merge._all_events(history, [history.catch_up, catch_up]))) }}
{% endmacro %}
