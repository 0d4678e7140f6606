{#- Default privileges reach a state table too. Whoever the model's `grants` leave out loses them there,
    except on the run log, which holds no row values. -#}
{% macro _restrict_state(run, suffixes) %}
    {% for suffix in suffixes if run.settings.grants and run.dialect.has_grants and suffix not in ['runs'] + run.not_owned %}
        {% set table = dedup_merge._state_relation(run.target, suffix) %}
        {% for grantee, privilege in dedup_merge._seam('_privileges_of_others')(table) %}
            {% if not dedup_merge._is_granted(run.settings.grants, grantee, privilege) %}
                {% do dedup_merge._execute(dedup_merge._seam('_revoke_sql')(table, grantee, privilege)) %}
            {% endif %}
        {% endfor %}
    {% endfor %}
{% endmacro %}


{% macro _is_granted(grants, grantee, privilege) %}
    {% for name, grantees in grants.items() if name | trim | lower in [privilege | lower, 'all', 'all privileges'] %}
        {% for typed in ([grantees] if grantees is string else grantees or []) %}
            {% if dedup_merge._unquoted(typed) | lower in [grantee | lower, 'public'] %}
                {{ return(true) }}
            {% endif %}
        {% endfor %}
    {% endfor %}
    {{ return(false) }}
{% endmacro %}
