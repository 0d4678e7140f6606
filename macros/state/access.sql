{#- Default privileges reach a state table too. Whoever the model's `grants` leave out loses them there. -#}
{% macro _restrict_state(run, suffixes) %}
    {% set private = dedup_merge._state_that('is_private') if run.settings.grants else [] %}
    {% for suffix in suffixes if suffix in private and suffix not in run.found.not_owned %}
        {% set table = dedup_merge._state(run, suffix) %}
        {% for grantee, privilege in dedup_merge._seam('_privileges_of_others')(run, table)
            if not dedup_merge._is_granted(run.settings.grants, grantee, privilege) %}
            {% do dedup_merge._execute(run, 'revoke', dedup_merge._seam('_revoke_sql')(table, grantee, privilege)) %}
        {% endfor %}
    {% endfor %}
{% endmacro %}


{% macro _is_granted(grants, grantee, privilege) %}
    {% for name, grantees in grants.items() if name | trim | lower in [privilege | lower, 'all', 'all privileges'] %}
        {% for typed in ([grantees] if grantees is string else grantees or [])
            if dedup_merge._unquoted(typed) | lower in [grantee | lower, 'public'] %}
            {{ return(true) }}
        {% endfor %}
    {% endfor %}
    {{ return(false) }}
{% endmacro %}


{#- Returns the pairs of grantee and privilege on a table, less its owner's. -#}
{% macro default___privileges_of_others(run, table) %}
    {% set pairs = dedup_merge._fetch(run, 'list privileges', get_show_grant_sql(table)).rows %}
    {{ return(pairs | rejectattr(0, 'equalto', target.user) | list) }}
{% endmacro %}


{#- Returns the statement that takes one such privilege away. -#}
{% macro default___revoke_sql(table, grantee, privilege) %}
    {{ return(get_revoke_sql(table, privilege, [grantee])) }}
{% endmacro %}


{#- Gives a new state table what the engine needs in order to replicate its updates and deletes. -#}
{% macro default___key_state_table(run, suffix) %}
{% endmacro %}


{#- Readies the state that a run has found for its writes. The `unkeyed` tables of format 1 need the same. -#}
{% macro default___prepare_state(run) %}
{% endmacro %}
