{#- What a DuckLake lacks, or would change as it writes its files. -#}
{% macro duckdb___storage_losses(run, staged, layout) %}
    {{ return(dedup_merge._lake_findings(run, staged, layout) if adapter.is_ducklake(run.target) else []) }}
{% endmacro %}


{% macro _lake_findings(run, staged, layout) %}
    {% set findings = dedup_merge._lake_lacking_configs(run) if run.is_fresh else [] %}
    {% set kept_aside = layout.unstored if layout.flag else layout.scope %}
    {% for column in (layout.sent + kept_aside) | unique(attribute='slot') %}
        {#- It rejects most of these. From an interval it drops the microseconds, and from a time its zone. -#}
        {% set unkept_types = '\\b(ENUM|UNION|BIT|BIGNUM|INTERVAL|TIME_NS|TIME WITH TIME ZONE)\\b|\\[\\d+\\]' %}
        {% set unkept = modules.re.search(unkept_types, column.type) %}
        {% if unkept or column.collation and column in layout.sent %}
            {% set what = column.type if unkept else 'text with a collation' %}
            {% do findings.append(dedup_merge._new_finding(
                'DuckLake cannot keep ' ~ column.name ~ ' as it is, since it is ' ~ what ~ '.',
                ['Cast it in the model: to varchar, to a list of any length, or an interval to its seconds.' if unkept
                    else 'Leave the collation out. For a key in any letter case, take lower() of it.']
            )) %}
        {% elif 'HUGEINT' in column.type %}
            {% do findings.extend(dedup_merge._lake_rounded_integers(run, staged, column)) %}
        {% endif %}
    {% endfor %}
    {{ return(findings) }}
{% endmacro %}


{#- Its files hold a 128-bit integer as a double. Since sum() gives one, the values are judged and not the type. -#}
{% macro _lake_rounded_integers(run, staged, column) %}
    {% set value = dedup_merge._cast(dedup_merge._sent_value_sql(column), column.type) %}
    {% set in_files = dedup_merge._of_type(modules.re.sub('U?HUGEINT', 'DOUBLE', column.type)) %}
    {% set altered = dedup_merge._altered_values(run, staged.rows, value, column, in_files) %}
    {{ return(dedup_merge._cast_findings(run, dict(column, source=column, **in_files), altered,
        ['DuckLake stores ' ~ column.type ~ ' as that. Cast it to decimal(38, 0) in the model.'])) }}
{% endmacro %}


{% macro _lake_lacking_configs(run) %}
    {% set of_columns = model.columns.values() | map(attribute='constraints') | sum(start=[]) %}
    {% set constraints = model.constraints + of_columns if run.settings.has_contract else [] %}
    {% set kinds = constraints | map(attribute='type') | reject('in', ['not_null', 'custom']) | unique | list %}
    {% set lacking = (['indexes'] if config.get('indexes') else []) + kinds %}
    {{ return([dedup_merge._new_finding(
        'the model has ' ~ lacking | join(' and ') ~ ', which DuckLake lacks.',
        ['Remove them. The package keeps the key unique by itself, and a row check can stand in for a check.']
    )] if lacking else []) }}
{% endmacro %}
