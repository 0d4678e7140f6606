{#- A part of `follow`: the reasons to touch everything, each in words that can follow "since". -#}


{% macro _doubt(run, grouping, upstreams, followed) %}
    {{ return(dedup_merge._own_doubt(run, grouping, followed)
        or upstreams | map(attribute='doubt') | select | first
        or dedup_merge._state_doubt(upstreams)
        or dedup_merge._type_doubt(run, grouping)) }}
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
        [followed.leaks, dedup_merge._leak_doubt()],
        [before.doubt, before.doubt]
    ] if holds %}
        {{ return(doubt) }}
    {% endfor %}
    {{ return(none) }}
{% endmacro %}


{#- A late row can change a history, and no row of the table. -#}
{% macro _state_doubt(upstreams) %}
    {% for upstream in upstreams if dedup_merge._side_name(upstream.run.target) in sql %}
        {{ return('the SELECT reads state of ' ~ upstream.name ~ ', which its change log does not cover') }}
    {% endfor %}
    {{ return(none) }}
{% endmacro %}


{#- The SELECT's groups are compared with the upstreams' and the table's, and its keys with the table's. -#}
{% macro _type_doubt(run, grouping) %}
    {% set pairs = [] %}
    {% for name, columns in grouping.sources.items() %}
        {% do pairs.extend(zip(grouping.scope, columns, [name] * columns | length)) %}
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


{% macro _leak_doubt() %}
    {{ return('the SELECT returns rows of groups for which touched() is false') }}
{% endmacro %}
