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
    {% if relation is string or not relation or not relation.identifier %}
        {% set macro, problem = 'dedup_merge.' ~ suffix, 'takes a relation, not ' ~ tojson(relation, default='that') %}
        {% do dedup_merge._fail(macro, problem ~ '.', ['Write ' ~ macro ~ "(ref('orders'))."]) %}
    {% endif %}
    {{ return(dedup_merge._side_table(relation, suffix)) }}
{% endmacro %}
