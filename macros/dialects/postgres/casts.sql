{% macro postgres___matches_sql(text, pattern) %}
    {{ return('(' ~ text ~ ' collate "C" ~ ' ~ dedup_merge._literal(pattern) ~ ')') }}
{% endmacro %}


{% macro postgres___without_matches_sql(text, pattern) %}
    {{ return(dedup_merge.default___without_matches_sql(text ~ ' collate "C"', pattern)) }}
{% endmacro %}


{#- There is no TRY_CAST, so after an error the values are tried one at a time. -#}
{% macro postgres___failing_values(run, values, alters, shown) %}
    {% set failing = dedup_merge._scratch(run, 'altered_' ~ run.scratch | length, 'select cast(null as text) as sent where false') %}
    {% set bad_cast = 'data_exception or integrity_constraint_violation or cannot_coerce or feature_not_supported' %}
    {% set trying %}
        declare
            tried record;
        begin
            insert into {{ failing }} select {{ shown }} from {{ values }} as candidate where {{ alters }};
        exception when {{ bad_cast }} then
            for tried in select candidate.sent, {{ shown }} as shown from {{ values }} as candidate loop
                begin
                    insert into {{ failing }} select tried.shown from (select tried.sent) as candidate where {{ alters }};
                exception when {{ bad_cast }} then
                    insert into {{ failing }} values (tried.shown);
                end;
            end loop;
        end
    {% endset %}
    {% do dedup_merge._execute('do ' ~ dedup_merge._dollar_quoted('#variable_conflict use_column' ~ trying)) %}
    {{ return(failing) }}
{% endmacro %}


{% macro postgres___misread_parts_sql(dialect, text, type, depth) %}
    {% set part = 'part_' ~ depth %}
    {% set alters = dedup_merge._alters_sql(dialect, part, 'text', type[:-2], depth=depth + 1) %}
    {{ return('exists (select 1 from unnest(cast(' ~ text ~ ' as text[])) as parts (' ~ part ~ ') where ' ~ part ~ ' is not null and ' ~ alters ~ ')'
        if type.endswith('[]') else none) }}
{% endmacro %}
