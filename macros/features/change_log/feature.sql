{#- dedup_change_log_runs keeps each changed row as it was before a run and after it, for `undo` and `explain`. -#}
{% macro _change_log_feature() %}
    {{ return(dedup_merge._new_feature(
        options={'change_log_runs': [0, dedup_merge._read_number, 0, none, true]},
        state_tables={'changes': dedup_merge._new_state_table(
            holds='the change log', if_lost='earlier runs cannot be undone or explained',
            prefix='_dedup_', option='change_log_runs', enables_undo=true,
            copies=dedup_merge._change_columns, is_outdated=dedup_merge._changes_are_outdated,
            purge=dedup_merge._purge_changes, purged_as='change log rows', is_always_reported=true,
            explain=dedup_merge._explain_changes, unexplained=[
                'No kept run changed it.',
                'No changes are kept: set dedup_change_log_runs to see what each run did to a row.'
            ]
        )},
        needs_old_values=true,
        columns=dedup_merge._check_change_log_names,
        log_entry=dedup_merge._change_log_entry,
        before_write=dedup_merge._keep_rows_before,
        with_write=dedup_merge._keep_rows_after,
        tidy=dedup_merge._prune_changes
    )) }}
{% endmacro %}


{% macro changes(relation) %}
    {{ return(dedup_merge._log_of(relation, 'changes', dedup_merge._change_log_columns, 'change_log_runs')) }}
{% endmacro %}
