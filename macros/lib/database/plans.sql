{#- The seams by which an engine's planner is asked how a SELECT reads its tables. The defaults show nothing. -#}


{#- Returns a SELECT of these columns, from a source of whose rows the planner knows nothing, and in which they have
    their slots for names. `_planned_reads` must count it if it `has_groups`, and else pass over it. -#}
{% macro default___stand_in_sql(columns, has_groups) %}
    {{ return('select ' ~ dedup_merge._list(columns, 'cast(null as {type}) as {quoted}')) }}
{% endmacro %}


{#- Takes a `value` of the SELECT's, the stand-ins' column that it should be, and a number of its own.
    Returns a pair or two: a condition on the value, and a pattern of how the plan spells it once it has reached that
    very column. The first holds the number, is true of NULL, and is nothing that a planner can work out.
    A second is needed if the planner carries only certain conditions across a join. -#}
{% macro default___marks(value, column, number) %}
    {{ return([]) }}
{% endmacro %}


{#- Plans a SELECT without running it. Returns a reads record, or none if it cannot be planned. -#}
{% macro default___planned_reads(run, select) %}
    {{ return(none) }}
{% endmacro %}


{#- Takes a list of literals, and returns those among them that name a function whose reads no plan shows. -#}
{% macro default___opaque_functions(run, names) %}
    {{ return([]) }}
{% endmacro %}


{% macro _plan_nodes(roots, children) %}
    {% set nodes = roots | list %}
    {% set below = nodes | map(attribute=children) | select | sum(start=[]) %}
    {{ return(nodes + (below and dedup_merge._plan_nodes(below, children))) }}
{% endmacro %}


{#- Returns SQL for a number that moves with each row that a table gains or loses, and takes no scan. 0 is none. -#}
{% macro default___tally_sql(table) %}
    {{ return('0') }}
{% endmacro %}
