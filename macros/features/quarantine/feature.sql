{#- dedup_quarantine_when holds back the rows that break a rule, and loads the others. -#}
{% macro _quarantine_feature() %}
    {{ return(dedup_merge._new_feature(
        sql_options={'quarantine_when': [{}, dedup_merge._read_predicates, "{negative_amount: 'amount < 0'}"]},
        guards=['quarantine'],
        counts=['quarantined'],
        state_tables={'held': dedup_merge._new_state_table(
            holds='the rows in quarantine', if_lost='a row that was held never loads, unless a batch brings it again',
            prefix='_dedup_', option='quarantine_when', is_roster=true, holds_back=true,
            copies=dedup_merge._quarantine_copies, is_outdated=dedup_merge._quarantine_is_outdated,
            is_secret=dedup_merge._quarantine_is_secret, without_keys=dedup_merge._without_held_keys,
            purge=dedup_merge._prune_roster, purged_as='earlier quarantine rows', explain=dedup_merge._explain_held_rows
        )},
        check_options=dedup_merge._check_quarantine_options,
        columns=dedup_merge._with_broken_rules_flag,
        layout=dedup_merge._with_quarantine,
        batch=dedup_merge._apply_quarantine_rules,
        filter_batch=dedup_merge._without_held_rows,
        plan=dedup_merge._plan_quarantine,
        describe=dedup_merge._describe_held_rows
    )) }}
{% endmacro %}


{#- A quarantine's `columns`, the `rows` that it holds and their `edition` or none, and how many they are.
    It `has_columns` if its table has all of them. -#}
{% macro _new_quarantine(columns, rows, edition, size, has_columns) %}
    {{ return({'columns': columns, 'rows': rows, 'edition': edition, 'size': size, 'has_columns': has_columns}) }}
{% endmacro %}
