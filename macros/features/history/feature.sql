{#- dedup_history keeps every version of every key, as events that `history()` reads as intervals. -#}
{% macro _history_feature() %}
    {{ return(dedup_merge._new_feature(
        options={'history': [false, dedup_merge._read_boolean], 'valid_from': [none, dedup_merge._read_name]},
        needs={'valid_from': 'history'},
        guards=['history'],
        state_tables={'history': dedup_merge._new_state_table(
            holds='the events of the history', if_lost='the history starts anew from the stored rows',
            prefix='_dedup_', option='history', guard='history',
            copies=dedup_merge._history_copies, is_outdated=dedup_merge._history_is_outdated,
            purge=dedup_merge._purge_history, purged_as='history rows', explain=dedup_merge._explain_timeline
        )},
        check_options=dedup_merge._check_history_options,
        stage=dedup_merge._begin_history,
        columns=dedup_merge._with_valid_from,
        layout=dedup_merge._with_timeline,
        plan=dedup_merge._plan_history,
        describe=dedup_merge._describe_history,
        rename=dedup_merge._rename_in_history,
        before_write=dedup_merge._keep_catch_up_events,
        with_write=dedup_merge._keep_written_events,
        tidy=dedup_merge._index_history
    )) }}
{% endmacro %}


{#- A model's history, as relations of the events of sql/events.sql.
    columns         the model's, and those that it once had
    time_type       the type of its times
    stored_events   those in its state table; it `has_key_types` if no key column is cast to read them
    catch_up        those that bring it in line with the table as it was before the run
    rows, size      those that the batch adds, or none, and their number -#}
{% macro _new_history() %}
    {{ return(dict({
        'columns': [], 'time_type': none, 'stored_events': none, 'has_key_types': false, 'catch_up': none,
        'rows': none, 'size': 0, 'findings': []
    }, **kwargs)) }}
{% endmacro %}


{#- How the events are read: the names of the columns whose changes start no interval, and of an `imported` snapshot
    its name and the time `until` which it answers. -#}
{% macro _new_timeline(uncompared=[], imported=none) %}
    {{ return({'uncompared': uncompared, 'imported': imported}) }}
{% endmacro %}
