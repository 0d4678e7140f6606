{#- An index or a foreign key blocks a rename as it does any ALTER, so those are made again under the new names. -#}
{% macro duckdb___rename_in_place(run, table, identifier, names) %}
    {% if table != run.target or not run.found.has_index %}
        {{ return(dedup_merge.default___rename_in_place(run, table, identifier, names)) }}
    {% endif %}
    {% set descendants, findings = dedup_merge._duckdb_descendants(run) %}
    {% for finding in findings %}
        {% do dedup_merge._give_up(run, finding.problem ~ ' Nothing was written.', finding.details) %}
    {% endfor %}
    {% set restoring, indexes = dedup_merge._duckdb_make_alterable(run, descendants) %}
    {% do dedup_merge.default___rename_in_place(run, table, identifier, names) %}

    {% set renamed, quote = dedup_merge._table_beside(table, identifier), dedup_merge._quote %}
    {% for statement in indexes %}
        {% set head, _, expressions = statement.partition(' ON ' ~ table ~ ' ') %}
        {% set index = head ~ ' ON ' ~ renamed ~ ' ' ~ dedup_merge._duckdb_with_new_names(expressions, names) %}
        {% do dedup_merge._execute(run, 'restore', index) %}
    {% endfor %}
    {% set referring = ' REFERENCES ' ~ quote(table.schema) ~ '.' %}
    {% set reference = '(?i)' ~ modules.re.escape(referring ~ quote(table.identifier)) ~ '([(](?:"[^"]*"|[^")])*[)])' %}
    {% for statement in restoring %}
        {% set parts = [] %}
        {% for part in modules.re.split(reference, statement) %}
            {% do parts.append(part if loop.index is odd
                else referring ~ quote(identifier) ~ dedup_merge._duckdb_with_new_names(part, names)) %}
        {% endfor %}
        {% do dedup_merge._execute(run, 'restore', parts | join) %}
    {% endfor %}
{% endmacro %}


{#- SQL as DuckDB prints it, with the columns renamed. A word before a parenthesis is a function, and one after AS
    a type. -#}
{% macro _duckdb_with_new_names(text, names) %}
    {% set new_names = dict(zip(names | map('first') | map('lower'), names | map('last'))) %}
    {% set tokens = [] %}
    {% for token in modules.re.findall('(?s)(?:"[^"]*")+[(]?|\'[^\']*\'|\\bAS \\w+|\\w+[(]?|.', text) %}
        {% set name = none if token.startswith("'") else new_names.get(dedup_merge._unquoted(token) | lower) %}
        {% do tokens.append(dedup_merge._quote(name) if name else token) %}
    {% endfor %}
    {{ return(tokens | join) }}
{% endmacro %}
