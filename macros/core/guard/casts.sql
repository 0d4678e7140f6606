{#- A finding if there are `altered` values of the column. -#}
{% macro _cast_findings(run, column, altered, advice) %}
    {% set rows = dedup_merge._sample(run, ['sent', 'count(*) over ()'], altered, ['sent'], 5) %}
    {% if not rows %}
        {{ return([]) }}
    {% endif %}
    {% set show = dedup_merge._show_text if dedup_merge._is_text(column.source.base) else dedup_merge._show_value %}
    {% set examples = [] %}
    {% for row in rows %}
        {% do examples.append(show(row[0])) %}
    {% endfor %}
    {% set cast = 'the cast of ' ~ column.name ~ ' from ' ~ column.source.type ~ " to the table's " ~ column.type %}
    {% set problem = cast ~ ' would change ' ~ dedup_merge._counted(rows[0][1] | int, 'value') ~ '.' %}
    {{ return([dedup_merge._new_finding(problem, ['For example: ' ~ (examples | join(', '))] + advice)]) }}
{% endmacro %}


{% macro _cast_advice(column, is_key) %}
    {% set sent, kept = dedup_merge._type_family(column.source.base), dedup_merge._type_family(column.base) %}
    {% if is_key and kept == 'text' and sent in ['float', 'decimal'] %}
        {{ return(['A number may be spelled otherwise than the key that it was read from. '
            ~ 'Have the source deliver the column as text.']) }}
    {% endif %}
    {% set advice = ['The column cannot be widened: ' ~ column.obstacle ~ '.'] if column.obstacle else [] %}
    {% if sent == 'text' and dedup_merge._is_time(column.base) %}
        {% do advice.append('Text is read as a date or time only in ISO form, such as 2026-03-02 14:30:00. '
            ~ 'Parse any other form in the model.') %}
    {% endif %}
    {{ return(advice + [
        'If these values do not belong in the batch, as when a file has a title row or a second header, '
            ~ 'correct the source.',
        'If they do, give the column a type that holds them. A cast to ' ~ column.type
            ~ ' in the model would lose them.'
    ]) }}
{% endmacro %}
