{#- SQL that users write in options. It always ends its own line, so a trailing comment is harmless,
    and it sees one relation, `dedup_row`, under the user's own column names. -#}

{% macro _user_sql(option, text) %}
    {{ return('(\n/* ' ~ modules.re.sub('[^\\w .-]', '_', option) ~ ' */ ' ~ text ~ '\n)') }}
{% endmacro %}


{% macro _as_dedup_row(columns, rows, condition='true') -%}
    (select {{ dedup_merge._list(columns, '{slot} as {quoted}') }} from {{ rows }} as named where {{ condition }}) as dedup_row
{%- endmacro %}


{#- The `wanted` columns of the rows where a predicate over the `visible` ones is true. It stands in a
    WHERE clause of its own, where engines turn its subqueries into joins. -#}
{% macro _rows_where(rows, visible, wanted, predicate, condition='true') -%}
    (
        select {{ dedup_merge._list(wanted, 'dedup_row.{quoted} as {slot}') }}, true as found
        from {{ dedup_merge._as_dedup_row(visible, rows, condition) }}
        where {{ predicate }}
    )
{%- endmacro %}


{% macro _assert_accepted(subject, option, text, statement, hint) %}
    {% set failure = dedup_merge._message(subject, 'the database rejects ' ~ option ~ '.', [text, hint]) %}
    {% set error = dedup_merge._seam('_rejection')(statement, failure) %}
    {% if error %}
        {% do dedup_merge._fail(subject, 'the database rejects ' ~ option ~ '.', [text, error, hint]) %}
    {% endif %}
{% endmacro %}


{#- Without parentheses around it, a predicate with unbalanced ones cannot pass. -#}
{% macro _assert_predicate(subject, option, text, source, hint) %}
    {% set statement = 'select 1 from ' ~ source ~ ' where false and case when\n' ~ text ~ '\nthen true else false end' %}
    {% do dedup_merge._assert_accepted(subject, option, text, statement, hint) %}
{% endmacro %}


{#- Runs a statement that holds the SQL of these options, so that a failure names them. -#}
{% macro _execute_user_sql(statement, options) %}
    {% do dedup_merge._execute(dedup_merge._seam('_blaming_sql')(statement, options | join(' or ')) if options else statement) %}
{% endmacro %}


{#- Fails unless a text that the user typed is a value of the column, or of `type` in its stead. -#}
{% macro _assert_value_of(run, text, column, naming, type=none) %}
    {% set operands = '(' ~ dedup_merge._literal(text) ~ ' as ' ~ (type or column.type) ~ ')' %}
    {% set problem = naming ~ ' is ' ~ column.type ~ ', which ' ~ dedup_merge._literal(text) ~ ' is not.' %}
    {% if column.family == 'integer' and not modules.re.fullmatch('\\s*[-+]?\\d+\\s*', text)
        or dedup_merge._seam('_rejection')('select cast' ~ operands, run.name ~ ': ' ~ problem)
        or dedup_merge._query('select ' ~ run.dialect.try_cast ~ operands ~ ' is null')[0][0] %}
        {% do dedup_merge._fail(run.name, problem) %}
    {% endif %}
{% endmacro %}
