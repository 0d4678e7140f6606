{#- The test of whether a SELECT may be evaluated over some groups alone. It rests on no data.

    The engine plans the SELECT with a stand-in for each followed table, and with a mark, which is a condition on its
    groups. A planner moves a condition only where that cannot change the result. So if the mark arrives at each read
    of a stand-in, and on the followed column itself, a group's rows depend on nothing but that group. -#}


{#- Returns what is wrong with the SELECT in words that can follow "since", or none. -#}
{% macro _find_flaw(run, grouping, upstreams) %}
    {% set code = dedup_merge._without_comments(run.sql) %}
    {% set unlogged = dedup_merge._unlogged_input(run, code, upstreams) %}
    {% if unlogged %}
        {{ return(unlogged) }}
    {% endif %}
    {% set group = dedup_merge._stand_in_group(run, upstreams) %}
    {% set select = dedup_merge._with_stand_ins(code, group, upstreams) %}
    {% set marks = [] %}
    {% for mine, theirs in zip(grouping.scope, group) %}
        {% set number = dedup_merge._mark_stem() * 100 + loop.index %}
        {% do marks.append(dedup_merge._seam('_marks')('dedup_model.' ~ mine.quoted, theirs, number)) %}
    {% endfor %}

    {% set reads = dedup_merge._reads_under(run, select, marks | select | map('first') | list) %}
    {% if not reads %}
        {{ return('the database cannot plan the SELECT over a part of its tables') }}
    {% elif reads.others %}
        {{ return('the SELECT reads ' ~ reads.others[0] ~ ', which it does not follow through ref()') }}
    {% elif group and not dedup_merge._groups_are_independent(run, select, marks, reads) %}
        {{ return("the database cannot show that the SELECT's groups are independent") }}
    {% endif %}
    {{ return(none) }}
{% endmacro %}


{#- The marks that cross joins are false of NULL, so they pass an outer join that turns other groups into NULL, and
    drop a grand total. The first marks are held up by the one, and keep the other. -#}
{% macro _groups_are_independent(run, select, marks, reads) %}
    {% set first_marks, last_marks = marks | map('first') | list, marks | map('last') | list %}
    {% if dedup_merge._reach_each_read(first_marks, reads) %}
        {{ return(true) }}
    {% endif %}
    {% set stem = dedup_merge._mark_stem() | string %}
    {% set is_held_up = reads.text.count(stem) > (reads.filters | join).count(stem) %}
    {% if is_held_up or last_marks == first_marks %}
        {{ return(false) }}
    {% endif %}
    {#- A condition of the user's own must not pass for a mark. -#}
    {% for _, pattern in last_marks | reject('in', first_marks) if modules.re.search(pattern, reads.filters | join) %}
        {{ return(false) }}
    {% endfor %}
    {% set joined = dedup_merge._reads_under(run, select, last_marks) %}
    {{ return(joined and joined.size == reads.size and dedup_merge._reach_each_read(last_marks, joined)) }}
{% endmacro %}


{#- Digits that a plan is not likely to have by chance. -#}
{% macro _mark_stem() %}
    {{ return(7177113) }}
{% endmacro %}


{% macro _reads_under(run, select, marks) %}
    {% set marked = 'select * from (\n' ~ select ~ '\n) as dedup_model\n' ~ dedup_merge._where(*marks | map('first')) %}
    {{ return(dedup_merge._seam('_planned_reads')(run, marked)) }}
{% endmacro %}


{% macro _reach_each_read(marks, reads) %}
    {% for filter in reads.filters %}
        {% for _, pattern in marks if not modules.re.search(pattern, filter) %}
            {{ return(false) }}
        {% endfor %}
    {% endfor %}
    {{ return(reads.size > 0 and reads.size == reads.filters | length) }}
{% endmacro %}


{#- The followed columns of all stand-ins. They share their widest type, since no mark crosses a join with a cast. -#}
{% macro _stand_in_group(run, upstreams) %}
    {% set group = [] %}
    {% set groups = upstreams | map(attribute='group') | select | list %}
    {% for paired in (zip(*groups) if groups else []) %}
        {% set widest = namespace(type=paired[0].base) %}
        {% for column in paired[1:] %}
            {% set widest.type = dedup_merge._wider_type(widest.type, column.base, run.dialect) %}
        {% endfor %}
        {% set slot = 'dedup_' ~ loop.index ~ '_group' %}
        {% do group.append(dict(paired[0], slot=slot, **dedup_merge._of_type(widest.type))) %}
    {% endfor %}
    {{ return(group) }}
{% endmacro %}


{% macro _with_stand_ins(code, group, upstreams) %}
    {% set selects = [] %}
    {% for upstream in upstreams %}
        {% set of_group, columns = {}, [] %}
        {% for column, shared in zip(upstream.group, group) %}
            {% set type = shared.type if dedup_merge._hold_the_same_groups(column, shared) else column.base %}
            {% do of_group.update({column.name: dict(column, slot=shared.slot, type=type)}) %}
        {% endfor %}
        {% for column in upstream.columns %}
            {% do columns.append(of_group.get(column.name, column)) %}
        {% endfor %}
        {% do selects.append((upstream.run.target, dedup_merge._seam('_stand_in_sql')(columns, upstream.group))) %}
    {% endfor %}
    {{ return(dedup_merge._with_tables_replaced(dedup_merge._with_ctes_inlined(code), selects)) }}
{% endmacro %}
