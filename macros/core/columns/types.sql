{#- A column is widened where the engine allows it. What is left to cast must not change a value. -#}


{% macro _widen_columns(run, layout, contract) %}
    {% set retyped = [] %}
    {% for column in layout.sent if not column.is_new and column.source.type != run.dialect.null_type
        and (contract or column.source.type != column.type) %}
        {% set sent = (dedup_merge._column_named(column.name, contract) or column.source).type %}
        {% set are_text = column.family == 'text' and dedup_merge._type_family(sent) == 'text' %}
        {% if not are_text and not dedup_merge._type_holds(column.type, sent) %}
            {% do retyped.append(column.name ~ ' is ' ~ column.type ~ ' in the table and ' ~ sent ~ ' in the batch') %}
        {% endif %}
        {% set wider = dedup_merge._wider_type(column.type, sent, run.dialect) %}
        {% if column in layout.recency + [layout.extracted_at] and dedup_merge._leaves_text(column.base, sent) %}
            {% do dedup_merge._retype_ordering_text(run, layout, column, sent) %}
        {% elif wider != column.type %}
            {% set obstacle = dedup_merge._seam('_widening_obstacle')(run, column, wider) %}
            {% do dedup_merge._try_type(run, layout, column, wider, obstacle) %}
        {% endif %}
    {% endfor %}
    {% if retyped and run.settings.on_schema_change == 'fail' %}
        {% set problem = 'the types of the batch and the table are out of sync, and on_schema_change is fail.' %}
        {% do dedup_merge._refuse(run, problem, retyped + ['Correct the source, or set on_schema_change to '
            ~ 'append_new_columns, under which every value is kept or refused.']) %}
    {% endif %}
{% endmacro %}


{% macro _leaves_text(kept, sent) %}
    {% set ordered = ['integer', 'decimal', 'float', 'date', 'timestamp', 'timestamptz'] %}
    {{ return(dedup_merge._is_text(kept) and dedup_merge._type_family(sent) in ordered) }}
{% endmacro %}


{#- Text that orders rows takes the type that the model casts it to. Only its order matters, so '09' may become 9. -#}
{% macro _retype_ordering_text(run, layout, column, type) %}
    {% set obstacles = ['it is part of the key'] if column in layout.key else [] %}
    {% set places = dedup_merge._places_of(run, layout, column) %}
    {% for table, existing in (places[1:] if column in layout.unstored else places)
        if dedup_merge._is_text(existing.base) %}
        {% set text = 'staged.' ~ existing.quoted %}
        {% set is_padded = dedup_merge._seam('_matches_sql')(text, '^0[0-9]+$') %}
        {% set unpadded = "case when {1} then coalesce(nullif(ltrim({0}, '0'), ''), '0') else {0} end" %}
        {% set value = dedup_merge._fill(unpadded, text, is_padded) %}
        {% set altered = dedup_merge._altered_values(run, table, value, existing, dedup_merge._of_type(type)) %}
        {% for (example,) in dedup_merge._sample(run, ['sent'], altered, ['sent'], 1) %}
            {% do obstacles.append('correct ' ~ dedup_merge._show_text(example) ~ ' in ' ~ table.identifier) %}
        {% endfor %}
    {% endfor %}
    {% set is_stored = column not in layout.unstored %}
    {% set obstacle = obstacles | first or is_stored and dedup_merge._seam('_retyping_obstacle')(run, column, type) %}
    {% if obstacle %}
        {% do column.update(obstacle=obstacle) %}
    {% else %}
        {% do column.update(old_type=column.type, takes_new_type=true, collation=none, collate='') %}
        {% do column.update(dedup_merge._of_type(type)) %}
    {% endif %}
{% endmacro %}


{#- Gives the column this type unless something stands in the way, and returns whether it did. -#}
{% macro _try_type(run, layout, column, type, obstacle) %}
    {% do column.update(obstacle=obstacle) %}
    {% if obstacle %}
        {{ return(false) }}
    {% endif %}
    {% set is_safe = column.had_only_null or dedup_merge._keeps_every_value(type, column.old_type or column.type) %}
    {% for table, existing in ([] if is_safe else dedup_merge._places_of(run, layout, column))
        if not dedup_merge._values_fit(run, table, existing, type) %}
        {% do column.update(obstacle=table.identifier ~ ' holds values that ' ~ type ~ ' does not') %}
        {{ return(false) }}
    {% endfor %}
    {% do column.update(old_type=column.old_type or column.type, **dedup_merge._of_type(type)) %}
    {{ return(true) }}
{% endmacro %}


{#- Where a column's values are stored: each table, with the column as it is there. -#}
{% macro _places_of(run, layout, column) %}
    {% set places = [(run.target, dict(column, **dedup_merge._of_type(column.old_type or column.type)))] %}
    {% for suffix, copies in dedup_merge._copies_in_state(run, layout, [column]).items() %}
        {% for existing in dedup_merge._state_columns(run, suffix) if existing.name in dedup_merge._names(copies) %}
            {% do places.append((dedup_merge._state(run, suffix), existing)) %}
        {% endfor %}
    {% endfor %}
    {{ return(places) }}
{% endmacro %}


{#- A date or scope that is in the batch only has no column in the table, so the remembered extracts set its type. -#}
{% macro _adopt_extract_types(run, layout) %}
    {% for column in layout.unstored if 'extracts' in dedup_merge._copies_in_state(run, layout, [column]) %}
        {% set _, existing = dedup_merge._places_of(run, layout, column)[1] %}
        {% set type = dedup_merge._wider_type(existing.type, column.type, run.dialect) %}
        {% do column.update(dict(dedup_merge._of_type(type), base=existing.base if type == existing.type else type)) %}
        {% if column == layout.extracted_at and dedup_merge._leaves_text(existing.base, column.source.type) %}
            {% do dedup_merge._retype_ordering_text(run, layout, column, column.source.type) %}
        {% endif %}
    {% endfor %}
{% endmacro %}


{% macro _risky_casts(run, layout) %}
    {% set risky = [] %}
    {% for column in layout.sent + layout.unstored if column.source.type not in [column.type, run.dialect.null_type]
        and not dedup_merge._keeps_every_value(column.type, column.source.type) %}
        {% do risky.append(column) %}
    {% endfor %}
    {{ return(risky) }}
{% endmacro %}


{#- Refuses the run if a cast would change a value and the column cannot follow. Returns the warnings. -#}
{% macro _check_casts(run, staged, layout, columns) %}
    {% set counting %}
        select
            {% for column in columns %}
            count({{ dedup_merge._sent_value_sql(column) }}) as {{ column.slot }}{{ ',' if not loop.last }}
            {% endfor %}
        from {{ staged.rows }} as staged
    {% endset %}
    {% set counted = dedup_merge._figures(run, 'count values', counting) %}

    {% set refusals, warnings = [], [] %}
    {% for column in columns %}
        {% do column.update(brings_only_null=not counted[column.slot]) %}
        {% set refused_type = column.type %}
        {% set altered = counted[column.slot] and dedup_merge._altered_in_batch(run, staged, layout, column, column) %}
        {% if not altered or not dedup_merge._count(run, 'altered values', altered) %}
            {#- The cast keeps every value. -#}
        {% elif not dedup_merge._retype_to_fit(run, staged, layout, column) %}
            {% set advice = dedup_merge._cast_advice(column, column in layout.key) %}
            {% do refusals.extend(dedup_merge._cast_findings(run, column, altered, advice)) %}
        {% elif column.source.family == 'text' and not column.had_only_null %}
            {% set warning = dedup_merge._new_finding(
                column.name ~ " becomes text, since the batch's text does not fit its " ~ refused_type ~ '.',
                ['It now sorts and compares as text. Check the source for a changed format or a stray line.'],
                refuses=false
            ) %}
            {% do warnings.append(warning) %}
        {% endif %}
    {% endfor %}
    {% do dedup_merge._refuse_on(run, refusals) %}
    {{ return(warnings) }}
{% endmacro %}


{% macro _altered_in_batch(run, staged, layout, column, wanted) %}
    {% set value = dedup_merge._sent_value_sql(column) %}
    {{ return(dedup_merge._altered_values(run, staged.rows, value, column.source, wanted, column in layout.key)) }}
{% endmacro %}
