{#- A followed table, cut down to the touched groups. -#}


{#- Whether equal values of two columns mean the same group. A day and a moment do not. -#}
{% macro _hold_the_same_groups(one, other) %}
    {% set families = [dedup_merge._type_family(one.base), dedup_merge._type_family(other.base)] %}
    {% set differ_in_size = families[0] == families[1]
        and families[1] in ['integer', 'decimal', 'text', 'timestamp', 'timestamptz'] %}
    {{ return(one.collation == other.collation and (one.base == other.base or differ_in_size)) }}
{% endmacro %}
