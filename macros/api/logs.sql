{% macro runs(relation) %}
    {{ return(dedup_merge._log_of(relation, 'runs')) }}
{% endmacro %}


{% macro changes(relation) %}
    {{ return(dedup_merge._log_of(relation, 'changes')) }}
{% endmacro %}


{% macro repaired(relation) %}
    {{ return(dedup_merge._log_of(relation, 'repaired')) }}
{% endmacro %}


{% macro _log_of(relation, suffix) %}
    {% do dedup_merge._assert_relation(suffix, relation) %}
    {{ return(dedup_merge._side_table(relation, suffix)) }}
{% endmacro %}


{% macro _assert_relation(name, relation) %}
    {% if relation is string or not relation or not relation.identifier %}
        {% set macro, problem = 'dedup_merge.' ~ name, 'takes a relation, not ' ~ tojson(relation, default='that') %}
        {% do dedup_merge._fail(macro, problem ~ '.', ['Write ' ~ macro ~ "(ref('orders'))."]) %}
    {% endif %}
{% endmacro %}
