{#- The one place that decides what dedup_force lifts. -#}


{#- Returns the findings that stand, and says which were lifted. Protected state goes only if its guard is named. -#}
{% macro _unlifted(run, findings) %}
    {% set named, lifted = run.settings.force, run.session.lifted %}
    {% set standing, must_be_named = [], run.state_tables.values() | map(attribute='guard') | select | list %}
    {% for finding in findings %}
        {% set is_first = 'first' in named and not lifted and finding.guard not in [none] + must_be_named %}
        {% if is_first or finding.guard in named + lifted %}
            {% do lifted.append(finding.guard) %}
            {% set news = 'dedup_force lifts the guard ' ~ finding.guard ~ ': ' ~ finding.problem %}
            {% do dedup_merge._say(run.name, news, [finding.effect]) %}
        {% else %}
            {% do standing.append(finding) %}
        {% endif %}
    {% endfor %}
    {{ return(standing) }}
{% endmacro %}


{#- A refusal's evidence and remedies. The command that it prints also names the guards of the other `refusals` and
    those that were lifted on the way, so that it gets past all of them. -#}
{% macro _refusal_details(run, finding, refusals) %}
    {% if not finding.guard %}
        {{ return(finding.details) }}
    {% endif %}
    {% set guards = run.session.lifted + refusals | map(attribute='guard') | select | list %}
    {% set force = dedup_merge._force_var(dedup_merge._model_name(model), guards) %}
    {{ return(finding.details + ['To lift the guard ' ~ finding.guard ~ ', run once with ' ~ force, finding.effect]) }}
{% endmacro %}
