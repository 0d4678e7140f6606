{#- The checks that a model asks for: on its rows, its control totals and its groups. -#}
{% macro _checks_feature() %}
    {{ return(dedup_merge._new_feature(
        options={'reconcile_by': [[], dedup_merge._read_names]},
        sql_options={
            'row_checks': [{}, dedup_merge._read_predicates, "{amount_positive: 'amount >= 0'}"],
            'control_totals': [{}, dedup_merge._read_control_totals]
        },
        state_tables={'groups': dedup_merge._new_state_table(
            holds='the planned size of each group', if_lost='they are planned anew',
            copies=dedup_merge._group_columns, is_outdated=dedup_merge._groups_are_outdated
        )},
        columns=dedup_merge._with_groups,
        layout=dedup_merge._try_checks,
        check=dedup_merge._check_plan,
        describe=dedup_merge._describe_totals,
        before_write=dedup_merge._remember_groups,
        after_write=dedup_merge._check_written_table,
        tidy=dedup_merge._prune_groups,
        rename=dedup_merge._rename_groups
    )) }}
{% endmacro %}
