{#- The calls of `touched()` in a compiled model, and the table of touched groups that takes their place. -#}


{#- What a placeholder has before, between and after its expressions. These stay SQL, so that a mistake in one shows
    on the first load and in a unit test. -#}
{% macro _placeholder_parts() %}
    {{ return(['(/* dedup_merge: touched */ true or (', ') is null /* and */ or (', ') is null /* touched */)']) }}
{% endmacro %}


{% macro _touched_placeholder(expressions) %}
    {% set before, between, after = dedup_merge._placeholder_parts() %}
    {{ return(before ~ expressions | join(between) ~ after) }}
{% endmacro %}


{#- The expressions of each placeholder in a text. -#}
{% macro _touched_calls(text) %}
    {% set before, between, after = dedup_merge._placeholder_parts() %}
    {% set calls = [] %}
    {% for piece in text.split(before)[1:] %}
        {% do calls.append(piece.partition(after)[0].split(between)) %}
    {% endfor %}
    {{ return(calls) }}
{% endmacro %}


{#- The text with a predicate in place of each placeholder. The groups have the types of these `columns`. -#}
{% macro _with_touched_sql(text, touched, columns) %}
    {% set match = dedup_merge._touched_match(touched, dedup_merge._touched_columns(columns)) %}
    {% set filled = namespace(text=text) %}
    {% for expressions in dedup_merge._touched_calls(text) %}
        {% set values = [] %}
        {% for expression in expressions %}
            {% do values.append('(' ~ expression ~ ')') %}
        {% endfor %}
        {% set predicate = dedup_merge._seam('_is_listed_sql')(match, values, touched.groups) %}
        {% set filled.text = filled.text.replace(dedup_merge._touched_placeholder(expressions), predicate) %}
    {% endfor %}
    {{ return(filled.text) }}
{% endmacro %}


{#- These columns under their names in the table of groups, which no name in a user's expression can mean. -#}
{% macro _touched_columns(columns) %}
    {{ return(dedup_merge._numbered('dedup_touched', dedup_merge._without_domains(columns))) }}
{% endmacro %}


{% macro _touched_match(touched, columns) %}
    {% set nullable = [] %}
    {% for position in touched.nullable %}
        {% do nullable.append(columns[position]) %}
    {% endfor %}
    {{ return(dedup_merge._new_match(columns, nullable)) }}
{% endmacro %}


{#- The touched groups as scopes of rows that have these columns. -#}
{% macro _touched_as_scopes(touched, columns) %}
    {% set items = dedup_merge._list(dedup_merge._touched_columns(columns), '{quoted} as {slot}') %}
    {% set rows = dedup_merge._cte('touched', 'select ' ~ items ~ ', true as found from ' ~ touched.groups) %}
    {% set match = dedup_merge._touched_match(touched, dedup_merge._without_domains(columns)) %}
    {{ return(dedup_merge._new_scopes(rows, match)) }}
{% endmacro %}


{#- Whether equal values of two columns mean the same group. A day and a moment do not. -#}
{% macro _hold_the_same_groups(one, other) %}
    {% set families = [dedup_merge._type_family(one.base), dedup_merge._type_family(other.base)] %}
    {% set differ_in_size = families[0] == families[1] in ['integer', 'decimal', 'text', 'timestamp', 'timestamptz'] %}
    {{ return(one.collation == other.collation and (one.base == other.base or differ_in_size)) }}
{% endmacro %}


{#- Whether a model's text looks as if it computed its groups: a call has more than the name of a followed column,
    or a column of the group is an alias of more than a name. -#}
{% macro _may_compute_groups(text, grouping) %}
    {% set followed_names = grouping.sources.values() | sum(start=[]) | map(attribute='folded') | list %}
    {% for expression in dedup_merge._touched_calls(text) | sum(start=[])
        if dedup_merge._bare_name(expression) not in followed_names %}
        {{ return(true) }}
    {% endfor %}
    {% set names = followed_names + grouping.scope | map(attribute='folded') | list %}
    {% set closing, last_word, last_operand = '[)\\]\']', '\\b(?:end|\\d+)', '(?:::|[-+*/%|])\\s*[\\w.]+' %}
    {% set computed = '(?i)(?:' ~ [closing, last_word, last_operand] | join('|') ~ ')\\s+as\\s+("[^"]+"|\\w+)' %}
    {% for alias in modules.re.findall(computed, text) if dedup_merge._folded(alias) in names %}
        {{ return(true) }}
    {% endfor %}
    {{ return(false) }}
{% endmacro %}


{#- A column's name without its table's alias, folded. -#}
{% macro _bare_name(expression) %}
    {{ return(dedup_merge._folded(modules.re.sub('^(\\w+|"[^"]+")\\.', '', expression))) }}
{% endmacro %}
