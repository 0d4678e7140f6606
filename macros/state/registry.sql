{#- A model's state tables, by suffix; docs/operating.md gives their format. Finding, outdating, retyping, restricting,
    undoing, purging and mending all walk this list, in this order. The run log is last, since its row is what brings
    the next run back to unfinished work. A repair is made before that row, and stands. -#}
{% macro _state_tables() %}
    {% set state_table = dedup_merge._new_state_table() %}
    {{ return({
        'deletes': dict(
            state_table, copies=dedup_merge._delete_columns, is_outdated=dedup_merge._deletes_are_outdated,
            purge=dedup_merge._purge_old_rows, purged_as='remembered deletes', is_always_reported=true
        ),
        'extracts': dict(
            state_table, copies=dedup_merge._extract_columns, is_outdated=dedup_merge._extracts_are_outdated
        ),
        'changes': dict(
            state_table, prefix='_dedup_', viewed_under='change_log_runs',
            copies=dedup_merge._change_columns, is_outdated=dedup_merge._changes_are_outdated,
            purge=dedup_merge._purge_changes, purged_as='change log rows', is_always_reported=true
        ),
        'history': dict(
            state_table, prefix='_dedup_', viewed_under='history',
            copies=dedup_merge._history_copies, is_outdated=dedup_merge._history_is_outdated
        ),
        'groups': dict(state_table, copies=dedup_merge._group_columns, is_outdated=dedup_merge._groups_are_outdated),
        'repaired': dict(
            state_table, prefix='_dedup_', is_undone=false, is_taken_back=false,
            purge=dedup_merge._purge_old_rows, purged_as='repaired rows'
        ),
        'runs': dict(
            state_table, is_private=false, is_undone=false, purge=dedup_merge._purge_log, purged_as='run log rows'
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


{#- A full refresh outdates all state that can be. -#}
{% macro _outdated_state(run, layout) %}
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
