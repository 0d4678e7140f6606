{#- A message is the model, the problem, then a line each of evidence and remedy. -#}
{% macro _message(subject, problem, details=[]) %}
    {{ return(([subject ~ ': ' ~ problem] + details) | join('\n  ')) }}
{% endmacro %}


{% macro _fail(subject, problem, details=[]) %}
    {% do dedup_merge._raise(dedup_merge._message(subject, problem, details)) %}
{% endmacro %}


{#- dbt v2 starts an error with a long line of its own. -#}
{% macro _raise(message) %}
    {% do exceptions.raise_compiler_error(('\n\n' if dedup_merge._is_dbt_v2()) ~ message) %}
{% endmacro %}


{% macro _warn(subject, problem, details=[]) %}
    {% do exceptions.warn(dedup_merge._message(subject, problem, details)) %}
{% endmacro %}


{% macro _say(subject, text, details=[]) %}
    {% do log(dedup_merge._message(subject, text, details), info=true) %}
{% endmacro %}


{#- The choice that shares most pairs of letters with what was typed. -#}
{% macro _nearest(typed, choices) %}
    {% set pairs = modules.re.findall('(?=(..))', ' ' ~ (typed | string | lower) ~ ' ') %}
    {% set scored = [] %}
    {% for choice in choices %}
        {% set theirs = modules.re.findall('(?=(..))', ' ' ~ (choice | lower) ~ ' ') %}
        {% set shared = pairs | select('in', theirs) | list | length %}
        {% do scored.append({'choice': choice, 'distance': 1 - shared / (pairs | length + theirs | length)}) %}
    {% endfor %}
    {{ return((scored | sort(attribute='distance') | first).choice) }}
{% endmacro %}


{% macro _suggest(typed, choices) %}
    {% if not choices %}
        {{ return([]) }}
    {% endif %}
    {{ return([
        "Did you mean '" ~ dedup_merge._nearest(typed, choices) ~ "'?",
        'Choose from: ' ~ (choices[:30] | join(', ')) ~ (', ...' if choices | length > 30 else '')
    ]) }}
{% endmacro %}


{% macro _force_var(name, guards) %}
    {{ return("--vars '{dedup_force: {" ~ name ~ ': [' ~ guards | unique | join(', ') ~ "]}}'") }}
{% endmacro %}


{% macro _full_refresh_hint(opening='Or run') %}
    {{ return(opening ~ ' with --full-refresh, which loses every stored row that the source no longer has, '
        ~ 'and the remembered deletes and kept changes. Held rows go too, unless the batch has them.') }}
{% endmacro %}


{% macro _percent(fraction) %}
    {% set tenths = (fraction * 1000 + 0.5) | int %}
    {{ return(tenths // 10 ~ ('.%d' % (tenths % 10) if tenths % 10 else '') ~ '%') }}
{% endmacro %}


{#- The columns at the positions `right` are set flush right. -#}
{% macro _aligned(rows, right=[]) %}
    {% set widths = [] %}
    {% for position in range(rows[0] | length) %}
        {% do widths.append(rows | map(attribute=position) | map('string') | map('length') | max) %}
    {% endfor %}
    {% set lines = [] %}
    {% for row in rows %}
        {% set cells = [] %}
        {% for cell, width in zip(row, widths) %}
            {% set text = cell | string %}
            {% do cells.append(text.rjust(width) if loop.index0 in right else text.ljust(width)) %}
        {% endfor %}
        {% do lines.append((cells | join('  ')).rstrip()) %}
    {% endfor %}
    {{ return(lines) }}
{% endmacro %}


{% macro _counted(count, noun) %}
    {{ return(count ~ ' ' ~ noun ~ ('' if count == 1 else 's')) }}
{% endmacro %}


{#- Takes triples of a condition, a problem and its remedy, and fails on the first that holds. -#}
{% macro _fail_on_first(subject, cases) %}
    {% for holds, problem, remedy in cases if holds %}
        {% do dedup_merge._fail(subject, problem, [remedy]) %}
    {% endfor %}
{% endmacro %}
