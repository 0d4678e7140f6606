{% macro runs(relation) %}
    {{ return(dedup_merge._log_of(relation, 'runs', dedup_merge._log_columns)) }}
{% endmacro %}


{% macro repaired(relation) %}
    {% do dedup_merge._assert_relation('repaired', relation) %}
    {{ return(dedup_merge._state_of(relation, 'repaired')[0]) }}
{% endmacro %}
