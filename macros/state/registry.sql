{#- A model's state tables, by suffix; docs/operating.md gives their format. Finding, moving, outdating, retyping,
    restricting, undoing, purging, erasing and mending all walk this list. The run log is last, since its row is what
    brings the next run back to unfinished work. A repair is made before that row, and stands. The log has no key to
    erase: a refusal's reason is its problem without the examples. -#}
{% macro _state_tables() %}
    {% set state_table = dedup_merge._new_state_table() %}
    {{ return({
        'deletes': dict(
            state_table, holds='the remembered deletes',
            if_lost='a late row can bring back a key that a marker has deleted',
            copies=dedup_merge._delete_columns, is_outdated=dedup_merge._deletes_are_outdated,
            purge=dedup_merge._purge_deletes, purged_as='remembered deletes', is_always_reported=true
        ),
        'extracts': dict(
            state_table, holds='the dates of the applied extracts',
            if_lost='an old extract counts as new, and can undo what later ones did',
            copies=dedup_merge._extract_columns, is_outdated=dedup_merge._extracts_are_outdated,
            erases=dedup_merge._scopes_of_keys
        ),
        'changes': dict(
            state_table, holds='the change log',
            if_lost='earlier runs cannot be undone or explained',
            prefix='_dedup_', viewed_under='change_log_runs',
            copies=dedup_merge._change_columns, is_outdated=dedup_merge._changes_are_outdated,
            purge=dedup_merge._purge_changes, purged_as='change log rows', is_always_reported=true
        ),
        'history': dict(
            state_table, holds='the events of the history',
            if_lost='the history starts anew from the stored rows',
            prefix='_dedup_', viewed_under='history',
            copies=dedup_merge._history_copies, is_outdated=dedup_merge._history_is_outdated
        ),
        'held': dict(
            state_table, holds='the rows in quarantine',
            if_lost='a row that was held never loads, unless a batch brings it again',
            prefix='_dedup_', viewed_under='quarantine_when', is_roster=true,
            is_secret=dedup_merge._quarantine_is_secret,
            copies=dedup_merge._quarantine_copies, is_outdated=dedup_merge._quarantine_is_outdated,
            purge=dedup_merge._prune_roster, purged_as='earlier quarantine rows'
        ),
        'missing': dict(
            state_table, holds='the waiting keys',
            if_lost='the grace of each absent key starts anew',
            is_roster=true,
            copies=dedup_merge._missing_columns, is_outdated=dedup_merge._missing_is_outdated,
            purge=dedup_merge._prune_roster, purged_as='earlier missing keys'
        ),
        'groups': dict(
            state_table, holds='the planned size of each group', if_lost='they are planned anew',
            copies=dedup_merge._group_columns, is_outdated=dedup_merge._groups_are_outdated,
            erases=dedup_merge._groups_of_keys
        ),
        'repaired': dict(
            state_table, holds='the rows that repairs removed', if_lost='they cannot be looked up',
            prefix='_dedup_', is_undone=false, is_taken_back=false,
            purge=dedup_merge._purge_old_rows, purged_as='repaired rows'
        ),
        'erased': dict(
            state_table, holds='the digests of the erased keys', is_undone=false, is_taken_back=false,
            if_lost='a batch can bring them back, so erase them again',
            is_secret=dedup_merge._digests_are_secret, erases=dedup_merge._no_rows_of_keys
        ),
        'runs': dict(
            state_table, holds='the run log', is_private=false, is_undone=false,
            if_lost="earlier runs cannot be undone, and today's settings are taken for those of the state",
            purge=dedup_merge._purge_log, purged_as='run log rows', erases=dedup_merge._no_rows_of_keys
        )
    }) }}
{% endmacro %}


{% macro _format_version() %}
    {{ return(2) }}
{% endmacro %}


{#- The suffixes of the tables for which a field of the registry is true. -#}
{% macro _state_that(field) %}
    {{ return(dedup_merge._state_tables().items() | selectattr('1.' ~ field) | map('first') | list) }}
{% endmacro %}


{#- A full refresh outdates all state that can be. Without its log, the state is taken to have today's shape. -#}
{% macro _outdated_state(run, layout) %}
    {% set run = dict(run, past=dict(run.past, shape=layout.shape)) if 'runs' in run.past.lost else run %}
    {% set outdated = [] %}
    {% for suffix, state_table in dedup_merge._state_tables().items()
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
