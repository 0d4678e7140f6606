{#- What Jinja has built in, but gives other results under dbt v2. Stored names and hashes depend on these. -#}


{% macro _fullmatch(pattern, text) %}
    {% set flags = modules.re.match('(?:[(][?][a-z]+[)])?', pattern).group() %}
    {{ return(modules.re.match(flags ~ '(?:' ~ pattern[flags | length:] ~ ')(?![\\s\\S])', text)) }}
{% endmacro %}


{#- The texts, or an item for each, sorted by the texts in lower case. Ties stay in their order. -#}
{% macro _sorted(texts, items=texts) %}
    {% set places = zip(texts | map('lower'), range(items | length), items) | list %}
    {{ return(places | sort | map('last') | list) }}
{% endmacro %}


{% macro _in_name_order(columns) %}
    {{ return(dedup_merge._sorted(columns | map(attribute='name'), columns)) }}
{% endmacro %}


{#- The bytes of a text in UTF-8. Each is a character, or a percent sign and two digits. -#}
{% macro _bytes_of(text) %}
    {{ return(modules.re.findall('%..|.', text | urlencode)) }}
{% endmacro %}


{#- JSON in ASCII alone. The keys of a mapping come in no certain order. -#}
{% macro _json(value) %}
    {% set json = namespace(text=tojson(value)) %}
    {% for character in modules.re.findall('[^ -~]', json.text) %}
        {% set json.text = json.text.replace(character, dedup_merge._json_escape(character)) %}
    {% endfor %}
    {{ return(json.text) }}
{% endmacro %}


{% macro _json_escape(character) %}
    {% set bytes = dedup_merge._bytes_of(character) %}
    {% set code = namespace(point=bytes[0][1:] | int(base=16) % [128, 32, 16, 8][bytes | length - 1]) %}
    {% for byte in bytes[1:] %}
        {% set code.point = code.point * 64 + byte[1:] | int(base=16) % 64 %}
    {% endfor %}
    {% set beyond, escape = code.point - 65536, [] %}
    {% for unit in ([code.point] if beyond < 0 else [55296 + beyond // 1024, 56320 + beyond % 1024]) %}
        {% do escape.append('\\u') %}
        {% for place in [4096, 256, 16, 1] %}
            {% do escape.append('0123456789abcdef'[unit // place % 16]) %}
        {% endfor %}
    {% endfor %}
    {{ return(escape | join) }}
{% endmacro %}


{#- A value as Python prints it, and as it is typed in a config. -#}
{% macro _as_typed(value) %}
    {% if value is string %}
        {% set mark = '"' if "'" in value and '"' not in value else "'" %}
        {% set escaped = value.replace('\\', '\\\\').replace(mark, '\\' ~ mark) %}
        {{ return(mark ~ escaped.replace('\n', '\\n').replace('\t', '\\t') ~ mark) }}
    {% elif value is not iterable %}
        {{ return(value | string) }}
    {% endif %}
    {% set items = [] %}
    {% for item in value %}
        {% set entry = ': ' ~ dedup_merge._as_typed(value[item]) if value is mapping else '' %}
        {% do items.append(dedup_merge._as_typed(item) ~ entry) %}
    {% endfor %}
    {{ return(('{%s}' if value is mapping else '[%s]') % (items | join(', '))) }}
{% endmacro %}


{#- As 2026-03-03 12:00:00.000000. -#}
{% macro _time_text(moment) %}
    {{ return(moment.strftime('%Y-%m-%d %H:%M:%S.%f')[:26]) }}
{% endmacro %}


{#- The `first` items, and all that they lead to. `step` is a macro that takes one, and any further arguments, and
    returns those that come next. -#}
{% macro _reached(first, step) %}
    {% set reached = first | list %}
    {% for position in range(100000) %}
        {% if position == reached | length %}
            {{ return(reached) }}
        {% endif %}
        {% set following = step(reached[position], *varargs) | unique(case_sensitive=true) %}
        {% do reached.extend(following | reject('in', reached) | list) %}
    {% endfor %}
{% endmacro %}
