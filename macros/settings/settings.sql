{#- The model's options, the vars and the flags, as one validated dict. -#}
{% macro _read_settings() %}
    {% do dedup_merge._reject_dbt_v2(model.name) %}
    {% set settings = dedup_merge._read_options(model) %}
    {% do dedup_merge._reject_misplaced_config(settings.name) %}
    {% do dedup_merge._reject_contradictions(settings) %}
    {% do dedup_merge._render_user_sql(settings) %}
    {% do dedup_merge._read_vars(settings) %}
    {% do settings.update(
        on_schema_change=dedup_merge._read_choice(
            settings.name, 'on_schema_change', config.get('on_schema_change') or 'ignore',
            ['ignore', 'fail', 'append_new_columns', 'sync_all_columns']
        ),
        config=model.config,
        grants=config.get('grants') or {},
        has_contract=config.get('contract').enforced,
        full_refresh=should_full_refresh(),
        is_partial=true if flags.EMPTY or invocation_args_dict.get('sample') else false
    ) %}
    {% if 'macro.dbt.is_incremental' in model.depends_on.macros %}
        {% do dedup_merge._warn(settings.name, "dbt's is_incremental() is always false in a dedup_merge model.",
            ['Call dedup_merge.is_incremental() instead.']) %}
    {% endif %}
    {{ return(settings) }}
{% endmacro %}


{% macro _reject_misplaced_config(name) %}
    {% for key, value in model.config.items() if value is not none %}
        {% if key.strip().lower().startswith('dedup_') %}
            {% set option = 'dedup_' ~ dedup_merge._nearest(key.strip()[6:], dedup_merge._option_table()) %}
            {% do dedup_merge._fail(name, "'" ~ key ~ "' is set outside meta, where it has no effect.",
                ["Write meta={'" ~ option ~ "': ...} in the model, or +meta: in dbt_project.yml."]) %}
        {% elif key in ['incremental_predicates', 'predicates'] and value %}
            {% do dedup_merge._fail(name, key ~ ' is not supported: a stored row that it hides would be inserted again.',
                ['Remove it. To limit which rows can be absent, use dedup_absence_where.']) %}
        {% endif %}
    {% endfor %}
{% endmacro %}


{% macro _reject_contradictions(settings) %}
    {% for holds, problem, remedy in [
        [not settings.unique_key, 'unique_key is required.',
            "Name the columns that identify a row, outside meta: unique_key=['shop', 'order_id']."],
        [settings.winner == 'earliest' and not settings.recency, 'dedup_winner earliest needs dedup_recency.',
            'Name the column that says which row came first.'],
        [settings.winner == 'earliest' and settings.delete_when, 'dedup_winner earliest contradicts dedup_delete_when.',
            'A later delete could never win. Remove one of them.'],
        [settings.merge_update_columns and settings.merge_exclude_columns, 'merge_update_columns contradicts merge_exclude_columns.',
            'Keep one of them.'],
        [settings.chunk_size and settings.rebuild_indexes, 'dedup_chunk_size contradicts dedup_rebuild_indexes.',
            'The table would be without its indexes between commits. Keep one of them.']
    ] if holds %}
        {% do dedup_merge._fail(settings.name, problem, [remedy]) %}
    {% endfor %}
{% endmacro %}


{% macro _render_user_sql(settings) %}
    {% for name in ['absence_where', 'delete_when', 'expire_when'] if settings[name] %}
        {% do settings.update({name: dedup_merge._rendered(settings, 'dedup_' ~ name, settings[name])}) %}
    {% endfor %}
    {% for name, predicate in settings.row_checks.items() %}
        {% do settings.row_checks.update({name: dedup_merge._rendered(settings, 'dedup_row_checks.' ~ name, predicate)}) %}
    {% endfor %}
    {% for name, total in settings.control_totals.items() %}
        {% do total.update(as_written=local_md5(total.sql), sql=dedup_merge._rendered(settings, 'dedup_control_totals.' ~ name, total.sql)) %}
    {% endfor %}
{% endmacro %}


{#- While dbt reads a config, ref() and source() return the model itself. -#}
{% macro _rendered(settings, option, text) %}
    {% if this.identifier in text and modules.re.search('(?s)dedup_.*[~+]\\s*(ref|source)\\s*\\(', model.raw_code) and (this | string) in text %}
        {% do dedup_merge._fail(settings.name, option ~ ' joins ref() or source() to a string, which dbt reads as this model itself.',
            [text, "Put the call inside the string: \"... from {{ ref('orders') }} ...\"."]) %}
    {% endif %}
    {#- --empty and --sample cut down the batch, not the tables that it is judged by. -#}
    {{ return(render(modules.re.sub('{{(-?\\s*(?:ref|source)\\s*\\([^{}]*\\))(\\s*-?)}}', '{{\\1.render()\\2}}', text))) }}
{% endmacro %}


{% macro _read_vars(settings) %}
    {% do settings.update(force=dedup_merge._is_named_by_var('dedup_force'), plan=dedup_merge._wants_plan(settings.name)) %}
{% endmacro %}


{% macro _names_in_var(name, value) %}
    {% set names = [] %}
    {% for typed in dedup_merge._read_names(model.name, 'the var ' ~ name, value or none) %}
        {% do names.extend(dedup_merge._split_names(typed)) %}
    {% endfor %}
    {{ return(names) }}
{% endmacro %}


{% macro _is_named_by_var(name) %}
    {% for typed in dedup_merge._names_in_var(name, var(name, none)) if dedup_merge._is_called(model, typed) %}
        {{ return(true) }}
    {% endfor %}
    {{ return(false) }}
{% endmacro %}


{#- A mistyped dry run must not become a real one. Other `dedup_` vars are the project's own. -#}
{% macro _wants_plan(subject) %}
    {% for typed in invocation_args_dict.get('vars') or [] if typed not in ['dedup_force', 'dedup_plan', 'dedup_reread']
        and modules.re.fullmatch('(?is)\\s*dedupe?[-_ .]?(merge|(merge[_.])?([plan]{3,5}s?|dry[-_]?run|[force]{4,6}d?|re[-_]?read))\\s*([:= ].*)?', typed | string) %}
        {% do dedup_merge._fail(subject, "'" ~ typed ~ "' is not a var of dedup_merge.",
            ["Write --vars '{dedup_plan: true}' for a dry run, '{dedup_force: [" ~ subject ~ "]}' to lift the guards against removing rows "
                ~ "or '{dedup_reread: [" ~ subject ~ "]}' for a backfill, with a space after the colon."]) %}
    {% endfor %}
    {{ return(dedup_merge._read_boolean(subject, 'the var dedup_plan', var('dedup_plan', false) or false)) }}
{% endmacro %}


{#- A versioned model answers to `orders`, `orders.v2` and `orders_v2`. -#}
{% macro _is_called(node, typed) %}
    {% set names = [node.name] + ([node.name ~ '.v' ~ node.version, node.name ~ '_v' ~ node.version] if node.get('version') else []) %}
    {{ return(dedup_merge._unquoted(typed) | trim | lower in names | map('lower') | list) }}
{% endmacro %}
