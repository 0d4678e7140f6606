{#- The model's options, the vars and the flags, as one validated dict. -#}
{% macro _read_settings() %}
    {% set options = dedup_merge._read_options(model) %}
    {% for key, value in model.config.items()
        if value is not none and ('dedup_' in key | lower or key in ['incremental_predicates', 'predicates']) %}
        {% do dedup_merge._reject_misplaced_config(key, value) %}
    {% endfor %}
    {% do dedup_merge._reject_contradictions(options) %}
    {% if model.depends_on.macros and model.language == 'sql' %}
        {% do dedup_merge._reject_dbts_is_incremental() %}
    {% endif %}
    {% set modes = ['ignore', 'fail', 'append_new_columns', 'sync_all_columns'] %}
    {% set mode = config.get('on_schema_change') or 'ignore' %}
    {% set has_vars = 'dedup' in (invocation_args_dict.get('vars') or []) | join | lower or var('dedup_plan', none) %}
    {% set is_asked = should_full_refresh() %}
    {% set full_refresh = is_asked and dedup_merge._wants_full_refresh() %}
    {% set settings = dict(
        dedup_merge._with_rendered_sql(options) if options.sql_options else options,
        force=dedup_merge._forced_guards() if var('dedup_force', none) else [],
        plan=dedup_merge._wants_plan(model.name) if has_vars else false,
        on_schema_change=dedup_merge._read_choice(model.name, 'on_schema_change', mode, modes),
        grants=config.get('grants') or {},
        has_contract=true if (config.get('contract') or {}).enforced else false,
        full_refresh=full_refresh,
        skips_full_refresh=is_asked and not full_refresh and load_cached_relation(this) is not none,
        is_partial=true if flags.EMPTY else dedup_merge._was_given(['sample', 'sampled', 'with-sample'])
    ) %}
    {% if config.get('incremental_strategy') or settings.skips_full_refresh %}
        {% do dedup_merge._report_passed_over(settings) %}
    {% endif %}
    {{ return(settings) }}
{% endmacro %}


{#- What the model or the command asks for in vain. -#}
{% macro _report_passed_over(settings) %}
    {% if config.get('incremental_strategy') | string | trim | lower == 'microbatch' %}
        {% do dedup_merge._say(model.name, "passed over incremental_strategy 'microbatch'.", [
            'The SELECT is one batch, and its parents are not filtered by event_time, begin or lookback.',
            'To read only recent rows, filter with dedup_merge.new_since(). Then remove the strategy.'
        ]) %}
    {% endif %}
    {% if settings.skips_full_refresh %}
        {% set guard = dedup_merge._protected_state(model).guard %}
        {% set force = dedup_merge._force_var(dedup_merge._model_name(model), [guard]) %}
        {% do dedup_merge._say(model.name, 'passed over the full refresh, which would drop the ' ~ guard ~ '.',
            ['To rebuild the table and its ' ~ guard ~ ' from the batch, add ' ~ force ~ '.']) %}
    {% endif %}
{% endmacro %}


{#- Like a snapshot, a model with protected state passes over a full refresh, unless the state's guard is named. -#}
{% macro _wants_full_refresh() %}
    {% if not should_full_refresh() %}
        {{ return(false) }}
    {% endif %}
    {% set protected = dedup_merge._protected_state(model) %}
    {{ return(not protected or protected.guard in dedup_merge._forced_guards()) }}
{% endmacro %}


{% macro _reject_misplaced_config(key, value) %}
    {% if key.strip().lower().startswith('dedup_') %}
        {% set table, _ = dedup_merge._option_table(dedup_merge._features()) %}
        {% set option = 'dedup_' ~ dedup_merge._nearest(key.strip()[6:], table) %}
        {% do dedup_merge._fail(model.name, "'" ~ key ~ "' is set outside meta, where it has no effect.",
            ["Write meta={'" ~ option ~ "': ...} in the model, or +meta: in dbt_project.yml."]) %}
    {% elif key in ['incremental_predicates', 'predicates'] and value %}
        {% set problem = key ~ ' is not supported: a stored row that it hides would be inserted again.' %}
        {% do dedup_merge._fail(model.name, problem, [
            'Remove it. If the table is partitioned or laid out by a key column, '
                ~ "a run already reads only the part that the batch's keys lie in.",
            'To limit which rows can be absent, use dedup_absence_where.'
        ]) %}
    {% endif %}
{% endmacro %}


{% macro _reject_contradictions(options) %}
    {% do dedup_merge._fail_on_first(options.name, [
        [not options.unique_key, 'unique_key is required.',
            "Name the columns that identify a row, outside meta: unique_key=['shop', 'order_id']."],
        [options.winner == 'earliest' and not options.recency, 'dedup_winner earliest needs dedup_recency.',
            'Name the column that says which row came first.'],
        [options.winner == 'earliest' and options.delete_when, 'dedup_winner earliest contradicts dedup_delete_when.',
            'A later delete could never win. Remove one of them.'],
        [options.merge_update_columns and options.merge_exclude_columns,
            'merge_update_columns contradicts merge_exclude_columns.', 'Keep one of them.'],
        [options.chunk_size and options.rebuild_indexes, 'dedup_chunk_size contradicts dedup_rebuild_indexes.',
            'The table would be without its indexes between commits. Keep one of them.']
    ]) %}
    {% for feature in options.features if feature.check_options %}
        {% for name in dict(feature.options, **feature.sql_options) if options[name] %}
            {% do feature.check_options(options) if loop.first %}
        {% endfor %}
    {% endfor %}
{% endmacro %}


{#- An option holds SQL, or names with SQL, or names with a mapping that has `sql`.
    That mapping also gets a hash of the SQL `as_written`, which a var in it does not change. -#}
{% macro _with_rendered_sql(options) %}
    {% set rendered = {} %}
    {% for option, value in options.sql_options %}
        {% set entries = {} %}
        {% for name, entry in ({} if value is string else value).items() %}
            {% set text = dedup_merge._rendered('dedup_' ~ option ~ '.' ~ name, entry.sql or entry) %}
            {% set hashed = entry.sql and dict(entry, sql=text, as_written=local_md5(entry.sql)) %}
            {% do entries.update({name: hashed or text}) %}
        {% endfor %}
        {% do rendered.update({option: entries or dedup_merge._rendered('dedup_' ~ option, value)}) %}
    {% endfor %}
    {{ return(dict(options, **rendered)) }}
{% endmacro %}


{#- While dbt reads a config, ref() and source() return the model itself. -#}
{% macro _rendered(option, text) %}
    {% if (this | string) in text and modules.re.search('(?s)dedup_.*[~+]\\s*(ref|source)\\s*\\(', model.raw_code) %}
        {% set problem = option ~ ' joins ref() or source() to a string, which dbt reads as this model itself.' %}
        {% do dedup_merge._fail(model.name, problem,
            [text, "Put the call inside the string: \"... from {{ ref('orders') }} ...\"."]) %}
    {% endif %}
    {#- --empty and --sample cut down the batch, not the tables that it is judged by. -#}
    {% set reference = '[{][{](-?\\s*(?:ref|source)\\s*\\([^{}]*\\))(\\s*-?)[}][}]' %}
    {{ return(render(modules.re.sub(reference, '{{\\1.render()\\2}}', text))) }}
{% endmacro %}
