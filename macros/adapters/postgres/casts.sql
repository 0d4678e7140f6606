{% macro postgres___matches_sql(text, pattern) %}
    {{ return('(' ~ text ~ ' collate "C" ~ ' ~ dedup_merge._literal(pattern) ~ ')') }}
{% endmacro %}


{% macro postgres___without_matches_sql(text, pattern) %}
    {{ return(dedup_merge.default___without_matches_sql(text ~ ' collate "C"', pattern)) }}
{% endmacro %}


{#- There is no TRY_CAST, so after an error the values are tried one at a time. -#}
{% macro postgres___failing_values(run, values, alters, shown) %}
    {% set failing = dedup_merge._scratch(run, 'altered', 'select cast(null as text) as sent where false') %}
    {% set bad_cast = 'data_exception or integrity_constraint_violation or cannot_coerce or feature_not_supported' %}
    {% set all_at_once = 'select ' ~ shown ~ ' from ' ~ values ~ ' as checked where ' ~ alters %}
    {% set each = 'select checked.sent, ' ~ shown ~ ' as shown from ' ~ values ~ ' as checked' %}
    {% set trying %}
        declare
            tried record;
        begin
            insert into {{ failing }}
            {{ dedup_merge._readable(all_at_once, indent=12) | trim }};
        exception when {{ bad_cast }} then
            for tried in
                {{ dedup_merge._readable(each, indent=16) | trim }}
            loop
                begin
                    insert into {{ failing }}
                    select tried.shown from (select tried.sent) as checked where {{ alters }};
                exception when {{ bad_cast }} then
                    insert into {{ failing }} values (tried.shown);
                end;
            end loop;
        end
    {% endset %}
    {% do dedup_merge._execute(run, 'try the casts', dedup_merge._postgres_block_sql(trying)) %}
    {{ return(failing) }}
{% endmacro %}


{% macro postgres___part_misreadings(dialect, text, type, depth) %}
    {% if not type.endswith('[]') %}
        {{ return(none) }}
    {% endif %}
    {% set part = 'part_' ~ depth %}
    {% set parts = 'unnest(cast(' ~ text ~ ' as text[])) as parts (' ~ part ~ ')' %}
    {% set alters = dedup_merge._alters_sql(dialect, part, 'text', type[:-2], depth=depth + 1) %}
    {{ return(['exists (select 1 from ' ~ parts ~ ' where ' ~ part ~ ' is not null and ' ~ alters ~ ')']) }}
{% endmacro %}
