{#- The reasons to touch everything, each in words that can follow "since". -#}


{#- `live` is the number of live rows that the model's own table has now. -#}
{% macro _reason_to_recompute_all(run, grouping, upstreams, followed, live) %}
    {{ return(dedup_merge._own_doubt(run, grouping, followed)
        or dedup_merge._parent_doubt(upstreams)
        or dedup_merge._hook_doubt(run, upstreams)
        or dedup_merge._type_doubt(grouping, upstreams)
        or followed.flaw
        or upstreams | map(attribute='doubt') | select | first
        or dedup_merge._size_doubt(run, upstreams, followed, live)) }}
{% endmacro %}


{% macro _own_doubt(run, grouping, followed) %}
    {% set before = dedup_merge._followed_before(run) %}
    {% set columns = [followed.sent, dedup_merge._hash_of_names(grouping.stored)] %}
    {% for holds, doubt in [
        [run.settings.is_partial, 'the run has --empty or --sample'],
        [run.kind == 'full_refresh' or run.settings.skips_full_refresh, 'a full refresh was asked for'],
        [dedup_merge._is_initial_load(run), 'this is a first load'],
        [dedup_merge._wants_reread(), 'dedup_reread names the model'],
        [run.past.cut_off_number, 'the last run stopped between its chunks'],
        [not before.definition, 'the model has no position in the logs that it follows'],
        [before.definition != followed.definition, "the model's SQL or config has changed"],
        [[before.sent, before.stored] != columns, "the model's columns have changed"],
        [before.zone != followed.zone, "the session's time zone has changed"],
        [before.doubt, before.doubt]
    ] if holds %}
        {{ return(doubt) }}
    {% endfor %}
    {{ return(none) }}
{% endmacro %}


{#- The SELECT's groups are compared with the upstreams' and the table's, and its keys with the table's. -#}
{% macro _type_doubt(grouping, upstreams) %}
    {% set pairs = [] %}
    {% for upstream in upstreams %}
        {% do pairs.extend(zip(grouping.scope, upstream.group, [upstream.name] * upstream.group | length)) %}
    {% endfor %}
    {% for column in grouping.scope + (grouping.key if dedup_merge._keys_can_move(grouping) else []) %}
        {% do pairs.append((column, dedup_merge._column_named(column.name, grouping.stored) or column, 'the table')) %}
    {% endfor %}
    {% for mine, theirs, place in pairs if not dedup_merge._hold_the_same_groups(mine, theirs) %}
        {% set types = dedup_merge._each([mine, theirs], '{name} is {type}{collate}') %}
        {{ return(types[0] ~ ' in the SELECT, and ' ~ types[1] ~ ' in ' ~ place) }}
    {% endfor %}
    {{ return(none) }}
{% endmacro %}


{% macro _keys_can_move(grouping) %}
    {{ return(dedup_merge._without(grouping.scope, grouping.key) | length > 0) }}
{% endmacro %}
