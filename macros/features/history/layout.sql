{% macro _check_history_options(options) %}
    {% if options.winner == 'earliest' %}
        {% do dedup_merge._fail(options.name, 'dedup_winner earliest contradicts dedup_history.',
            ['A history ends in the latest version, which the table would not hold. Remove one of them.']) %}
    {% endif %}
{% endmacro %}


{#- Rows that lose to a newer one are versions too. -#}
{% macro _begin_history(run) %}
    {% set settings = run.settings %}
    {{ return(dict(run, needs_every_row=settings.history and (settings.recency or settings.valid_from))) }}
{% endmacro %}


{#- Returns the layout with the column that dates its versions. -#}
{% macro _with_valid_from(run, layout) %}
    {% set losses = dedup_merge._check_history_loss(run, layout) if 'history' in run.session.state else [] %}
    {% set layout = dict(layout, refusals=layout.refusals + losses) %}
    {% if not run.settings.history %}
        {{ return(layout) }}
    {% endif %}
    {% set typed, offered = run.settings.valid_from, layout.sent + layout.unstored %}
    {% set column = dedup_merge._resolve_columns(run.name, 'dedup_valid_from', typed, offered)[0] if typed
        else dedup_merge._default_valid_from(run, layout) %}
    {% if column and not dedup_merge._is_time(column.base) %}
        {% set naming = "dedup_valid_from names '" ~ column.name ~ "', which is " %}
        {% do dedup_merge._fail(run.name, naming ~ column.type ~ ', and not a date or a timestamp.',
            ['Cast it in the model.']) %}
    {% endif %}
    {% do dedup_merge._reject_reserved_names(run, 'the history', layout.columns, dedup_merge._history_names()) %}
    {% set carried = (layout.carried + [column, layout.extracted_at]) | select | unique(attribute='slot') | list %}
    {{ return(dict(layout, valid_from=column, carried=carried)) }}
{% endmacro %}


{#- None stands for the run's time. -#}
{% macro _default_valid_from(run, layout) %}
    {% for column in layout.recency[:1] + [layout.extracted_at] if column and dedup_merge._is_time(column.base) %}
        {{ return(column) }}
    {% endfor %}
    {% if layout.recency %}
        {% set first = layout.recency[0] %}
        {% set cause = 'dedup_recency starts with ' ~ first.name ~ ', which is ' ~ first.type ~ ' and not a time.' %}
        {% do dedup_merge._fail(run.name, 'dedup_history needs dedup_valid_from, since ' ~ cause,
            ['Name the date or timestamp column that says from when a version holds.']) %}
    {% endif %}
    {{ return(none) }}
{% endmacro %}


{#- Returns the layout with its timeline, and with whether it `has_new_options`, or among those `has_new_columns`
    or `compares_anew`. Stored events keep the former ones. -#}
{% macro _with_timeline(run, layout) %}
    {% if not run.settings.history %}
        {{ return(layout) }}
    {% endif %}
    {% set goes_on = not run.is_fresh and 'history' in run.session.state %}
    {% set has_events = goes_on and (run.past.shape.timeline or 'runs' in run.past.lost) %}
    {% set before = dedup_merge._timeline_of(run, run.past.shape) if has_events else dedup_merge._new_timeline() %}
    {% set compared = dedup_merge._without(layout.compared, layout.recency + [layout.valid_from] | select | list) %}
    {% set unsent = dedup_merge._model_columns(layout) | rejectattr('source') | list %}
    {% set ignored = dedup_merge._without(layout.sent + unsent | selectattr('generated') | list, compared) %}
    {% set uncompared = dedup_merge._names(
        ignored + unsent | selectattr('name', 'in', before.uncompared) | list
    ) | unique(case_sensitive=true) | list %}
    {% set ends_era = has_events and run.past.shape.timeline and uncompared | sort != before.uncompared | sort %}
    {% set loses_dates = has_events and run.past.shape.extracts not in [none, [], layout.shape.extracts] %}
    {% set timeline = dict(
        before,
        uncompared=uncompared,
        earlier=before.earlier + ([[run.past.number - 1, before.uncompared]] if ends_era else []),
        imported=none if 'history' in layout.outdated else before.imported,
        lost_dates=true if before.lost_dates or loses_dates else false,
        options=dedup_merge._hash_of_options(run, layout),
        columns=local_md5(dedup_merge._json(dedup_merge._names(layout.columns)))
    ) %}
    {% set alters = layout.dropped or layout.columns | selectattr('is_new') | list
        or before.columns not in [none, timeline.columns] %}
    {% set has_new_options = has_events and (ends_era or alters or before.options not in [none, timeline.options]) %}
    {% set shape = dict(layout.shape, timeline=timeline) %}
    {{ return(dict(
        layout, shape=shape, has_new_options=has_new_options, has_new_columns=has_events and alters,
        compares_anew=ends_era
    )) }}
{% endmacro %}


{% macro _hash_of_options(run, layout) %}
    {% set parts = [dedup_merge._names(layout.sent), dedup_merge._names(layout.updatable)] %}
    {% for name, value in (run.settings.config.get('meta') or {}) | dictsort if 'dedup' in name | lower %}
        {% do parts.append([name, value]) %}
    {% endfor %}
    {{ return(local_md5(dedup_merge._as_typed(parts) if dedup_merge._is_dbt_v2() else parts | string)) }}
{% endmacro %}


{#- A finding if the run would lose a stored history. -#}
{% macro _check_history_loss(run, layout) %}
    {% set table = dedup_merge._state(run, 'history') %}
    {% for holds, problem, remedy in [
        [not run.settings.history, 'the model has a history, but dedup_history is no longer set.',
            'Set dedup_history: true again.'],
        [run.kind == 'full_refresh', 'a full refresh cannot keep the history.', 'Run without it.'],
        [run.is_fresh, 'the table is gone, but its history is still in ' ~ table.identifier ~ '.',
            'To go on with it, restore the table, or create it from the open intervals of dedup_merge.history().'],
        [not dedup_merge._key_keeps_history(run, layout), 'the history cannot follow a key that loses a column.',
            'Keep all columns of the former key.']
    ] if holds and dedup_merge._finds_rows(run, 'look for history', table) %}
        {% set effect = 'That drops the whole history for good.' %}
        {{ return([dedup_merge._new_finding(problem, [remedy], guard='history', effect=effect)]) }}
    {% endfor %}
    {{ return([]) }}
{% endmacro %}


{#- The history can be carried over to a key that tells the same rows apart, or more. -#}
{% macro _key_keeps_history(run, layout) %}
    {% set names = layout.key | map(attribute='folded') | list %}
    {{ return(not run.past.shape.key | map('trim') | map('lower') | reject('in', names) | list) }}
{% endmacro %}


{#- A dropped column keeps its values in the history, so one that comes back must be able to hold them.
    Returns those that come back. -#}
{% macro _returning_columns(run, layout) %}
    {% set new = dedup_merge._history_copies(layout) | selectattr('is_new') | list %}
    {% set existing = dedup_merge._state_columns(run, 'history') if new else [] %}
    {% set returning = [] %}
    {% for column in new if dedup_merge._column_named(column.name, existing) %}
        {% set kept = dedup_merge._column_named(column.name, existing) %}
        {% if column.name != kept.name or not dedup_merge._fitted_to_state(run, 'history', column, kept, asked=true) %}
            {% set problem = 'the new column ' ~ column.name ~ ' (' ~ column.type ~ ') clashes with the dropped column '
                ~ kept.name ~ ' (' ~ kept.type ~ '), whose values the history keeps.' %}
            {% do dedup_merge._refuse(run, problem, ['Give it that name and type again, or a name of its own.']) %}
        {% endif %}
        {% do returning.append(column) %}
    {% endfor %}
    {{ return(returning) }}
{% endmacro %}
