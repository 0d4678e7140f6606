{#- A column whose type would refuse the batch follows its data, where that loses nothing. Returns whether it did.
    The types of the key and of what orders rows stay, as do those that a contract or a domain declares. -#}
{% macro _follow_data(run, column) %}
    {% if run.is_fresh or run.settings.on_schema_change == 'fail' or run.settings.has_contract or column.type != column.base
        or column.is_new or column.generated or column in run.key + run.recency + [run.extracted_at] + run.passing %}
        {{ return(false) }}
    {% endif %}
    {% set refused_type = column.type %}
    {% do column.update(held_only_null=dedup_merge._was_never_given_a_value(run, column)) %}
    {% for type in dedup_merge._types_to_follow(run, column) | unique if type != refused_type %}
        {% set fits = dedup_merge._keeps_every_value(type, column.source.type)
            or not dedup_merge._count(dedup_merge._altered_in_batch(run, column, {'type': type, 'base': type})) %}
        {% if fits and dedup_merge._try_type(run, column, type, dedup_merge._seam('_retyping_obstacle')(run, column, type)) %}
            {% do column.update(follows_data=true, **({} if column.family == 'text' else {'collation': none, 'collate': ''})) %}
            {% if column.source.family == 'text' and not column.held_only_null %}
                {% do run.warnings.append({
                    'problem': column.name ~ " becomes text, since the batch's text does not fit its " ~ refused_type ~ '.',
                    'details': ['It now sorts and compares as text. Check the source for a changed format or a stray line.']
                }) %}
            {% endif %}
            {{ return(true) }}
        {% endif %}
    {% endfor %}
    {{ return(false) }}
{% endmacro %}


{% macro _types_to_follow(run, column) %}
    {% set source = column.source %}
    {% if column.held_only_null %}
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


{#- Such a column's type was a reader's guess. That of an empty table made by hand was not. -#}
{% macro _was_never_given_a_value(run, column) %}
    {% for table, held in dedup_merge._places_of(run, column) if dedup_merge._has_values(table, held) %}
        {{ return(false) }}
    {% endfor %}
    {{ return(true if run.shape.get('definition') or dedup_merge._count('(select 1 as found from ' ~ run.target ~ ' limit 1)') else false) }}
{% endmacro %}
