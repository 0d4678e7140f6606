{#- Under dedup_absence_grace_hours an absent key waits before it is removed. -#}
{% macro _grace_feature() %}
    {{ return(dedup_merge._new_feature(
        options={'absence_grace_hours': [none, dedup_merge._read_number, 0, 876000]},
        needs={'absence_grace_hours': 'removes_absent'},
        counts=['missing'],
        state_tables={'missing': dedup_merge._new_state_table(
            holds='the waiting keys', if_lost='the grace of each absent key starts anew', is_roster=true,
            copies=dedup_merge._missing_columns, is_outdated=dedup_merge._missing_is_outdated,
            without_keys=dedup_merge._without_waiting_keys,
            purge=dedup_merge._prune_roster, purged_as='earlier missing keys', explain=dedup_merge._explain_wait
        )},
        filter_misses=dedup_merge._overdue_spans,
        filter_removals=dedup_merge._with_due_removals,
        plan=dedup_merge._plan_waiting_keys,
        describe=dedup_merge._describe_waiting_keys
    )) }}
{% endmacro %}
