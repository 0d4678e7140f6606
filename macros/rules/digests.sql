{#- The digest by which an erased key is known. Stored digests depend on every character of these texts.
    A value keeps its text in any session, and when its column is widened. -#}

{#- Of rows that have these columns under their slots. -#}
{% macro _digest_sql(dialect, columns) %}
    {% set texts = [] %}
    {% for column in columns %}
        {% do texts.append(dedup_merge._lasting_text_sql(dialect, column, column.slot)) %}
    {% endfor %}
    {{ return(dedup_merge._digest_of_texts_sql(dialect, texts)) }}
{% endmacro %}


{#- The prefix keeps it from equalling a hash that a model makes of the same values. -#}
{% macro _digest_of_texts_sql(dialect, texts) %}
    {% set parts = ["'erased'"] %}
    {% for text in texts %}
        {% set exact = dedup_merge._seam('_comparable_sql')(dedup_merge._of_type(dialect.varchar), '(' ~ text ~ ')') %}
        {% do parts.append("coalesce(',(' || replace(" ~ exact ~ ", ')', '))') || ')', ',')") %}
    {% endfor %}
    {{ return(dedup_merge._seam('_md5_sql')(parts | join(' || '))) }}
{% endmacro %}


{% macro _digested_key(layout) %}
    {{ return(layout.key | sort(attribute='folded')) }}
{% endmacro %}


{% macro _lasting_text_sql(dialect, column, value) %}
    {% set family = dedup_merge._type_family(column.base) %}
    {% set text = dedup_merge._seam('_text_sql')(column, value) %}
    {% if dedup_merge._is_time(column.base) %}
        {% set iso = dedup_merge._seam('_iso_text_sql')(value, family == 'timestamptz') %}
        {{ return('replace(' ~ dedup_merge._without_final_zeros_sql(iso) ~ ", ' 00:00:00', '')") }}
    {% elif family == 'decimal' %}
        {#- A type with no room before the point may print no 0 there. -#}
        {% set roomy = dedup_merge._cast(value, dedup_merge._wider_type(column.base, 'smallint', dialect)) %}
        {{ return(dedup_merge._without_final_zeros_sql(dedup_merge._cast(roomy, dialect.varchar))) }}
    {% elif family == 'float' %}
        {% set whole = dedup_merge._cast(dedup_merge._cast(value, dialect.bigint), dialect.varchar) %}
        {% set other = dedup_merge._cast(dedup_merge._cast(value, dialect.double), dialect.varchar) %}
        {{ return('case when abs({0}) < 1e18 and {0} = floor({0}) then {1} else {2} end'.format(value, whole, other)) }}
    {% elif column.collation or column.base.endswith('citext') %}
        {#- Where letter case does not tell keys apart, it must not tell their digests apart. -#}
        {% set ignores_case = value ~ ' = ' ~ dedup_merge._cast('lower(' ~ text ~ ')', column.base) %}
        {{ return('case when {1} then lower({0}) else {0} end'.format(text, ignores_case)) }}
    {% endif %}
    {{ return(text) }}
{% endmacro %}


{#- Drops the zeros that end a fraction, and the point if nothing follows it. -#}
{% macro _without_final_zeros_sql(text) %}
    {{ return("split_part({0}, '.', 1) || rtrim('.' || split_part({0} || '.', '.', 2), '.0')".format(text)) }}
{% endmacro %}


{#- The parts of an array or a struct are taken as the engine prints them, which for these depends on their type. -#}
{% macro _has_lasting_text(column) %}
    {% set varies = modules.re.search('(?i)\\b(date|time\\w*|numeric|decimal|real|float|double)\\b', column.base) %}
    {{ return(dedup_merge._type_family(column.base) != 'nested' or not varies) }}
{% endmacro %}


{#- Whether values of the type family `digested` have the same text in a column of the family `now`.
    As text they may not: the source may spell 7 as '007'. -#}
{% macro _keeps_its_text(digested, now) %}
    {% for alike in [['integer', 'decimal', 'float'], ['date', 'timestamp']] if digested in alike and now in alike %}
        {{ return(true) }}
    {% endfor %}
    {{ return(digested == now) }}
{% endmacro %}
