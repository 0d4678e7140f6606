{#- How a feature hooks into a run. features/features.sql lists them all. -#}


{#- A feature's entry. A run uses it if one of its options is set, one of its state tables exists or is lost, the
    model's SQL has one of its `marks`, or the last run has a value in its `log_column`.
    options, sql_options   as in core/settings/options.sql; `needs` says by option which setting it applies under
    guards, counts         the names that it adds to dedup_force and to the result line
    state_tables           its entries of the registry
    needs_old_values       whether it reads the values that an update replaces, so that no route may skip them
    The hooks, in their order. One with an arrow returns a record in place of the one that it was given.
    check_options(options)                           fails on options that contradict each other
    stage(run) -> run                                may rewrite the SELECT, or stage it itself
    columns(run, layout) -> layout                   finds the columns that its options name
    layout(run, layout) -> layout                    sees the final types, and which state is outdated
    batch(run, batch, layout) -> batch               may add rows, and the layout's flag
    filter_batch(run, plan) -> plan                  may keep rows from competing
    filter_misses(run, spans, plan) -> spans         may spare keys that are absent from skipped extracts
    filter_removals(run, changes, plan) -> changes   may delay the removal of absent rows
    plan(run, plan) -> plan                          sees the change set, and plans its own state
    check(run, plan) -> plan                         sees the findings of all others, and adds its own
    describe(run, plan)                              returns lines for the dry run
    log_entry(run, plan)                             returns values for the log row of an applied run
    before_write(run, plan)                          keeps what holds whether or not rows get written
    with_write(run, plan, part)                      keeps what describes the written rows, a part at a time
    after_write(run, plan) -> plan                   may read the table back, and refuse an atomic run
    tidy(run, plan)                                  drops and indexes state, once the run is logged
    rename(run, renaming) -> renaming                is no part of a run: it renames columns where its state has their
                                                     names as values, by the macros of state/renaming.sql -#}
{% macro _new_feature() %}
    {{ return(dict({
        'options': {}, 'sql_options': {}, 'needs': {}, 'guards': [], 'counts': [], 'state_tables': {},
        'marks': [], 'log_column': none, 'needs_old_values': false,
        'check_options': none, 'stage': none, 'columns': none, 'layout': none, 'batch': none, 'filter_batch': none,
        'filter_misses': none, 'filter_removals': none, 'plan': none, 'check': none, 'describe': none,
        'log_entry': none, 'before_write': none, 'with_write': none, 'after_write': none, 'tidy': none, 'rename': none
    }, **kwargs)) }}
{% endmacro %}


{% macro _features_in_use(run) %}
    {% set used, state = [], run.session.state + run.past.lost %}
    {% set options_set = run.settings.items() | selectattr(1) | map('first') | list %}
    {% for feature in run.settings.features
        if (feature.options | list + feature.sql_options | list) | select('in', options_set) | list
        or feature.state_tables | select('in', state) | list
        or feature.marks | select('in', sql or '') | list
        or feature.log_column and run.past.last.row.get(feature.log_column) %}
        {% do used.append(feature) %}
    {% endfor %}
    {{ return(used) }}
{% endmacro %}


{#- Hands a record from one feature's hook to the next. Further arguments follow it. -#}
{% macro _through_features(run, hook, record) %}
    {% set latest = namespace(record=record) %}
    {% for change in run.features | map(attribute=hook) | select %}
        {% set latest.record = change(run, latest.record, *varargs) %}
    {% endfor %}
    {{ return(latest.record) }}
{% endmacro %}
