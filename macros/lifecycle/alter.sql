{% macro _add_columns(relation, columns) %}
    {% for column in columns %}
        {% do dedup_merge._execute('alter table ' ~ relation ~ ' add column ' ~ column.quoted ~ ' ' ~ column.type ~ column.collate) %}
    {% endfor %}
{% endmacro %}


{% macro _retype_columns(relation, columns) %}
    {% for column in columns %}
        {% do dedup_merge._execute(
            'alter table ' ~ relation ~ ' alter column ' ~ column.quoted ~ ' set data type ' ~ column.type ~ column.collate
        ) %}
    {% endfor %}
{% endmacro %}


{#- Makes real the schema change that the steps so far saw through a projection. -#}
{% macro _alter_table(run) %}
    {% set widened = run.columns | selectattr('old_type') | list %}
    {% set renamed = run.columns | selectattr('old_quoted') | list %}
    {% set indexes = dedup_merge._seam('_shed_indexes')(run) if widened or renamed or run.dropped else [] %}

    {% for column in renamed %}
        {% do dedup_merge._execute('alter table ' ~ run.target ~ ' rename column ' ~ column.old_quoted ~ ' to ' ~ column.quoted) %}
    {% endfor %}
    {% do dedup_merge._add_columns(run.target, run.columns | selectattr('is_new')) %}
    {% do dedup_merge._retype_columns(run.target, widened) %}
    {% for column in run.dropped %}
        {% do dedup_merge._execute('alter table ' ~ run.target ~ ' drop column ' ~ column.quoted) %}
    {% endfor %}
    {% for index in indexes if not dedup_merge._mentioned(run.dropped, index.partition('(')[2]) %}
        {% do dedup_merge._execute(index) %}
    {% endfor %}

    {% if widened %}
        {% do run.update(rows_have_moved=true) %}
    {% endif %}
{% endmacro %}
