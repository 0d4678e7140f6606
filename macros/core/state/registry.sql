{#- A model's state tables. Finding, moving, outdating, retyping, restricting, undoing, purging, erasing and recovering
    all walk this registry. -#}


{#- holds               what its comment calls it; `if_lost` says what it costs to go on without it
    prefix              starts the names of its own columns, where the model's columns keep theirs
    option              the one that keeps it, if users read it and so may build views on it
    guard               if no batch could rebuild it: the guard that must be named to drop it, which also stands for it
                        in messages. A model with such protected state passes over a full refresh.
    is_roster           whether it is a list whose entries come and go, as rosters.sql describes
    is_private          whether it holds row values, and so is no more readable than the model
    has_keys            whether its rows have the values of keys
    holds_back          whether it has rows that may yet enter the table
    bars_keys           whether the rows of its keys are stale, whatever they say
    is_undone           whether undo deletes the undone run's rows; a table that `enables_undo` has what it needs
    is_taken_back       whether recovery after a crash deletes the unfinished run's rows
    purged_as           what a purge calls its rows; it names one that `is_always_reported` even if it does not exist
    unexplained         what `explain` says if it has nothing of a key, and if it does not exist
    These are macros:
    copies(layout)                         lists the columns as the table holds them, if their types must follow
    is_outdated(run, layout)               says whether the layout makes its rows meaningless
    is_secret(run)                         says whether it holds more than the model shows to its readers, or is true
    without_keys(run, layout, rows)        returns the rows less the keys that it keeps from equalling the source
    purge(run, suffix, cutoff)             drops its old rows, and counts them
    explain(run, layout, is_key, values)   returns lines on what it has of one key -#}
{% macro _new_state_table() %}
    {{ return(dict({
        'holds': none, 'if_lost': none, 'prefix': '', 'option': none, 'guard': none, 'is_roster': false,
        'is_private': true, 'has_keys': true, 'holds_back': false, 'bars_keys': false,
        'is_undone': true, 'enables_undo': false, 'is_taken_back': true,
        'purged_as': none, 'is_always_reported': false, 'unexplained': [],
        'copies': none, 'is_outdated': none, 'is_secret': none, 'without_keys': none, 'purge': none, 'explain': none
    }, **kwargs)) }}
{% endmacro %}


{#- By suffix. The run log is last, since its row is what brings the next run back to unfinished work.
    A repair is made before that row, and stands. The log has no keys: a refusal's reason has no examples. -#}
{% macro _state_tables(features) %}
    {% set state_table = dedup_merge._new_state_table() %}
    {% set registry = {
        'deletes': dict(
            state_table, holds='the remembered deletes',
            if_lost='a late row can bring back a key that a marker has deleted',
            copies=dedup_merge._numbered_key_and_version, is_outdated=dedup_merge._deletes_are_outdated,
            purge=dedup_merge._purge_deletes, purged_as='remembered deletes', is_always_reported=true
        ),
        'senders': dict(
            state_table, holds='the senders of filled values',
            if_lost='a late row gives no value to the rows that are stored so far',
            copies=dedup_merge._numbered_key_and_version, is_outdated=dedup_merge._senders_are_outdated,
            purge=dedup_merge._purge_senders, purged_as='lists of senders', explain=dedup_merge._explain_senders
        ),
        'extracts': dict(
            state_table, holds='the dates of the applied extracts',
            if_lost='an old extract counts as new, and can undo what later ones did',
            copies=dedup_merge._extract_columns, is_outdated=dedup_merge._extracts_are_outdated
        )
    } %}
    {% for feature in features %}
        {% do registry.update(feature.state_tables) %}
    {% endfor %}
    {{ return(dict(
        registry,
        repaired=dict(
            state_table, holds='the rows that repairs removed', if_lost='they cannot be looked up',
            prefix='_dedup_', is_undone=false, is_taken_back=false,
            purge=dedup_merge._purge_old_rows, purged_as='repaired rows'
        ),
        runs=dict(
            state_table, holds='the run log', is_private=false, has_keys=false, is_undone=false,
            if_lost="earlier runs cannot be undone, and today's settings are taken for those of the state",
            purge=dedup_merge._purge_log, purged_as='run log rows'
        )
    )) }}
{% endmacro %}


{#- The suffixes of the tables for which a field of the registry is true. -#}
{% macro _state_that(run, field) %}
    {{ return(run.state_tables.items() | selectattr('1.' ~ field) | map('first') | list) }}
{% endmacro %}


{#- The registry's entry for the state of this model that has a guard, or none. -#}
{% macro _protected_state(node) %}
    {% for state_table in dedup_merge._state_tables(dedup_merge._features()).values()
        if state_table.guard and dedup_merge._option_of(node, state_table.option) %}
        {{ return(state_table) }}
    {% endfor %}
    {{ return(none) }}
{% endmacro %}


{#- The `rows`, less those of the keys that the state bars or, by another field of the registry, withholds. -#}
{% macro _without_barred_keys(run, layout, rows, field='bars_keys') %}
    {% set left = namespace(rows=rows) %}
    {% for suffix in dedup_merge._state_that(run, field) if suffix in run.session.state %}
        {% set left.rows = run.state_tables[suffix].without_keys(run, layout, left.rows) %}
    {% endfor %}
    {{ return(left.rows) }}
{% endmacro %}


{#- A full refresh outdates all state that can be. Without its log, the state is taken to have today's shape. -#}
{% macro _outdated_state(run, layout) %}
    {% set run = dict(run, past=dict(run.past, shape=layout.shape)) if 'runs' in run.past.lost else run %}
    {% set outdated = [] %}
    {% for suffix, state_table in run.state_tables.items()
        if suffix in run.session.state and state_table.is_outdated %}
        {% if run.is_fresh or state_table.is_outdated(run, layout) %}
            {% do outdated.append(suffix) %}
        {% endif %}
    {% endfor %}
    {{ return(outdated) }}
{% endmacro %}


{% macro _has_state(run, layout, suffix) %}
    {{ return(suffix in run.session.state and suffix not in layout.outdated) }}
{% endmacro %}
