{#- A column whose type would refuse the batch follows its data, where that loses nothing. Returns whether it did.
    The types of the key and of what orders rows stay, as do those that a contract or a domain declares. -#}
{% macro _retype_to_fit(run, staged, layout, column) %}
    {% set is_declared = run.settings.has_contract or column.type != column.base or column.generated %}
    {% set is_fixed = column in layout.key + layout.recency + [layout.extracted_at] + layout.unstored %}
    {% if run.is_fresh or column.is_new or run.settings.on_schema_change == 'fail' or is_declared or is_fixed %}
        {{ return(false) }}
    {% endif %}
    {% do column.update(had_only_null=dedup_merge._was_never_given_a_value(run, layout, column)) %}
    {% for type in dedup_merge._types_to_try(run, column) | unique | reject('equalto', column.type) | list %}
        {% set fits = dedup_merge._batch_fits(run, staged, layout, column, type) %}
        {% set obstacle = fits and dedup_merge._seam('_retyping_obstacle')(run, column, type) %}
        {% if fits and dedup_merge._try_type(run, layout, column, type, obstacle) %}
            {% do column.update(takes_new_type=true) %}
            {% if column.family != 'text' %}
                {% do column.update(collation=none, collate='') %}
            {% endif %}
            {{ return(true) }}
        {% endif %}
    {% endfor %}
    {{ return(false) }}
{% endmacro %}


{% macro _types_to_try(run, column) %}
    {% set source = column.source %}
    {% if column.had_only_null %}
        {{ return([source.type]) }}
    {% endif %}
    {% set types = [dedup_merge._merged_type(column.type, source.type, run.dialect)] %}
    {% if column.family == 'integer' and source.family == 'float' %}
        {% do types.append(run.dialect.double) %}
    {% elif source.family == 'text' and run.settings.on_schema_change == 'sync_all_columns' %}
        {% do types.append(run.dialect.text) %}
    {% endif %}
    {{ return(types) }}
{% endmacro %}


{% macro _batch_fits(run, staged, layout, column, type) %}
    {% if dedup_merge._keeps_every_value(type, column.source.type) %}
        {{ return(true) }}
    {% endif %}
    {% set altered = dedup_merge._altered_in_batch(run, staged, layout, column, dedup_merge._of_type(type)) %}
    {{ return(not dedup_merge._count(run, 'altered values', altered)) }}
{% endmacro %}


{#- Such a column's type was a reader's guess. That of an empty table made by hand was not. -#}
{% macro _was_never_given_a_value(run, layout, column) %}
    {% for table, existing in dedup_merge._places_of(run, layout, column)
        if dedup_merge._finds_values(run, table, existing) %}
        {{ return(false) }}
    {% endfor %}
    {{ return(run.past.shape.definition is not none or dedup_merge._finds_rows(run, 'look for a row', run.target)) }}
{% endmacro %}
