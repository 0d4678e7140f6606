{#- Reading and rewriting the SQL that a user wrote, outside its quotes and comments. -#}


{#- Splits a text into code and, between those pieces, its comments, its quotes and what matches `first`. -#}
{% macro _sql_pieces(text, first=[]) %}
    {% set comments = ['--[^\n]*', '/[*].*?[*]/'] %}
    {% set quotes = ["\\b[eE]'(?:\\\\.|[^'\\\\])*'", "'[^']*'", '"[^"]*"', '[$]\\w*[$].*?[$]\\w*[$]'] %}
    {{ return(modules.re.split('(?s)(' ~ (first + comments + quotes) | join('|') ~ ')', text)) }}
{% endmacro %}


{% macro _without_comments(text) %}
    {% set pieces = [] %}
    {% for piece in dedup_merge._sql_pieces(text) %}
        {% do pieces.append(' ' if loop.index is even and piece[0] in '-/' else piece) %}
    {% endfor %}
    {{ return(pieces | join) }}
{% endmacro %}


{#- The text with a SELECT in place of each table. `selects` are pairs of the two. -#}
{% macro _with_tables_replaced(text, selects) %}
    {% set patterns, replacements = [], {} %}
    {% for table, select in selects %}
        {% set name = table.include(database=false, schema=false) | string %}
        {% set relation = dedup_merge._seam('_named_relation_sql')(dedup_merge._indented(select, 4), name) %}
        {% do patterns.append('(?<![\\w."])' ~ modules.re.escape(table | string) ~ '(?![\\w$"])[.]?') %}
        {% do replacements.update({table | string: relation, table ~ '.': name ~ '.'}) %}
    {% endfor %}
    {% set pieces = dedup_merge._sql_pieces(text, patterns) %}
    {% set replaced = [] %}
    {% for piece in pieces %}
        {% do replaced.append(replacements.get(piece, piece)) %}
    {% endfor %}
    {{ return(replaced | join) }}
{% endmacro %}


{#- Returns a SELECT in a form that can stand for the table of this name: it has the name, unless an alias follows. -#}
{% macro default___named_relation_sql(select, name) %}
    {{ return('((\n' ~ select ~ '\n) as ' ~ name ~ ')') }}
{% endmacro %}


{#- A text without comments, in which each CTE is planned anew for each of its uses. -#}
{% macro _with_ctes_inlined(text) %}
    {% set opening = '(?i)\\bas\\s*(?:materialized\\s*)?[(](?=[\\s(]*(?:select|with|from)\\b)' %}
    {{ return(modules.re.sub(opening, 'as ' ~ dedup_merge._seam('_inlining_hint')() ~ '(', text)) }}
{% endmacro %}
