{#- Builders nest relations freely, and `_readable` turns the nest into named CTEs that read downwards.
    Until then the text carries marks that start with NUL, which no SQL can hold. -#}

{#- A SELECT as a relation: it can follow FROM or JOIN in any text that goes through `_readable`. -#}
{% macro _cte(name, select) %}
    {{ return('\0(dedup_' ~ name ~ ' ' ~ select ~ '\0)') }}
{% endmacro %}


{#- SQL that others wrote. Its white space may be part of a value, so it is left as it is. -#}
{% macro _verbatim(text) %}
    {{ return('\0v' ~ text ~ '\0v') }}
{% endmacro %}


{% macro _readable(statement, indent=0, shares=false) %}
    {% set text = modules.re.sub('\0\\)(?!\\s+as\\s)', '\0) as dedup_rows', statement) %}
    {% set text = modules.re.sub('\0\\(\\w+ ', '(', text).replace('\0)', '\n)') %}
    {{ return(dedup_merge._tidy(text).replace('\0v', '')) }}
{% endmacro %}


{#- Drops a template's blank lines and moves its margin to `indent`, outside quotes and verbatim text. -#}
{% macro _tidy(text, indent=0) %}
    {% set margin = modules.re.match('(?:\\s*\n)?( *)', text).group(1) | length %}
    {% set kept = '(\'[^\']*\'|"[^"]*"|`[^`]*`|\0v[^\0]*\0v)' %}
    {% set dropped = '(?<=\n)\\s*\n|(?<=\n) {0,%d}| +(?=\n)' % ([margin - indent, 0] | max) %}
    {{ return(' ' * indent ~ modules.re.sub(kept ~ '|' ~ dropped, '\\1', text.strip())) }}
{% endmacro %}
