{% macro _names_in_var(name, value) %}
    {% set names = [] %}
    {% for typed in dedup_merge._read_names(model.name, 'the var ' ~ name, value or none) %}
        {% do names.extend(dedup_merge._split_names(typed)) %}
    {% endfor %}
    {{ return(names) }}
{% endmacro %}


{#- The guards that dedup_force names for this model. Its bare name stands for the `first` that objects. -#}
{% macro _forced_guards() %}
    {% set given = var('dedup_force', none) or [] %}
    {% set value = fromyaml(given) if given is string and ':' in given else given %}
    {% set guards = [] %}
    {% for entry in (value if value is sequence and value is not string and value is not mapping else [value]) %}
        {% set by_model = entry if entry is mapping
            else dict.fromkeys(dedup_merge._names_in_var('dedup_force', entry)) %}
        {% for typed, named in by_model.items() if dedup_merge._is_called(model, typed) %}
            {% do guards.extend(['first'] if named is none or named is true else dedup_merge._read_guards(named)) %}
        {% endfor %}
    {% endfor %}
    {{ return(guards) }}
{% endmacro %}


{% macro _read_guards(value) %}
    {% set own_guards = ['brake', 'repair', 'limits', 'settings', 'dependents', 'lost_state', 'future', 'pages'] %}
    {% set guards, known = [], own_guards + dedup_merge._features() | map(attribute='guards') | sum(start=[]) %}
    {% for typed in dedup_merge._names_in_var('dedup_force', value) %}
        {% set name = modules.re.sub('\\b[- ]\\b', '_', typed) %}
        {% do guards.append(dedup_merge._read_choice(model.name, 'each guard of dedup_force', name, known)) %}
    {% endfor %}
    {{ return(guards) }}
{% endmacro %}


{#- A mistyped dry run must not become a real one. Other `dedup_` vars are the project's own. -#}
{% macro _wants_plan(subject) %}
    {% set misspelled = '([plan]{3,5}s?|dry[-_]?run|[force]{4,6}d?|re[-_]?read)' %}
    {% set like_ours = '(?is)\\s*dedupe?[-_ .]?(merge|(merge[_.])?' ~ misspelled ~ ')\\s*([:= ].*)?' %}
    {% for typed in invocation_args_dict.get('vars') or []
        if typed not in ['dedup_force', 'dedup_plan', 'dedup_reread']
        and dedup_merge._fullmatch(like_ours, typed ~ '') %}
        {% do dedup_merge._fail(subject, "'" ~ typed ~ "' is not a var of dedup_merge.", [
            "Write --vars '{dedup_plan: true}' for a dry run, "
            ~ "'{dedup_force: {" ~ subject ~ ": [brake]}}' to lift a guard "
            ~ "or '{dedup_reread: [" ~ subject ~ "]}' for a backfill, with a space after the colon."
        ]) %}
    {% endfor %}
    {{ return(dedup_merge._read_boolean(subject, 'the var dedup_plan', var('dedup_plan', false) or false)) }}
{% endmacro %}


{#- A mistyped name must not pass for a backfill that was made. -#}
{% macro _wants_reread() %}
    {% set names = dedup_merge._names_in_var('dedup_reread', var('dedup_reread', none)) %}
    {% for typed in names if not dedup_merge._models_called(typed) %}
        {% do dedup_merge._fail(model.name, "the var dedup_reread names '" ~ typed ~ "', which is not a model.",
            dedup_merge._suggest(typed, dedup_merge._names(dedup_merge._models()))) %}
    {% endfor %}
    {% for typed in names if dedup_merge._is_called(model, typed) %}
        {{ return(true) }}
    {% endfor %}
    {{ return(false) }}
{% endmacro %}
