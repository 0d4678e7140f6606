{% macro _add_columns(relation, columns) %}
    {% for column in columns %}
        {% do dedup_merge._execute('alter table ' ~ relation ~ ' add column ' ~ column.quoted ~ ' ' ~ column.type ~ column.collate) %}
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
    {% if widened %}
        {% do dedup_merge._retype_table(run, widened) %}
    {% endif %}
    {% for column in run.dropped %}
        {% do dedup_merge._execute('alter table ' ~ run.target ~ ' drop column ' ~ column.quoted) %}
    {% endfor %}
    {% do dedup_merge._execute(indexes) %}
{% endmacro %}


{#- State that is merely narrower is widened when it is next added to. State of another type could not be read. -#}
{% macro _retype_table(run, columns) %}
    {% set following = columns | selectattr('follows_data') | list %}
    {% for suffix, copies in dedup_merge._copies_in_state(run, following).items() %}
        {% do dedup_merge._fit_state(run, suffix, copies) %}
    {% endfor %}
    {% do dedup_merge._seam('_retype_columns')(run, run.target, columns) %}
    {% do run.update(rows_have_moved=true) %}
    {% for line in dedup_merge._each(following, '{name} follows its data from {old_type} to {type}.') %}
        {% do dedup_merge._say(run.name, line) %}
    {% endfor %}
{% endmacro %}
