{% macro _run_hooks(run, purpose, hooks, inside) %}
    {% if hooks %}
        {% do dedup_merge._send_hooks(run, purpose, hooks | selectattr('transaction', 'equalto', inside)) %}
    {% endif %}
{% endmacro %}


{% macro _send_hooks(run, purpose, hooks) %}
    {% set chosen = [] %}
    {% for hook in hooks if not run.is_dry or dedup_merge._suits_dry_run(run, hook) %}
        {% do chosen.append(hook if run.dialect.accepts_commit else dict(hook, transaction=true)) %}
    {% endfor %}
    {#- One at a time, so that target/run shows which failed. Outside hooks stay together behind dbt's one COMMIT. -#}
    {% for together in chosen | batch(1 if chosen and chosen[0].transaction else chosen | length) %}
        {% do dedup_merge._note(run, purpose, together | join(';\n', 'sql')) %}
        {% do run_hooks(together, inside_transaction=together[0].transaction) %}
    {% endfor %}
{% endmacro %}


{#- A dry run skips the hooks that it could not take back, except those that only set up the session. -#}
{% macro _suits_dry_run(run, hook) %}
    {% set text = render(hook.sql) %}
    {% set commits = modules.re.search('(?i)\\bcommit\\b', text) %}
    {{ return(hook.transaction and run.dialect.rolls_back_hooks and not commits
        or modules.re.fullmatch('(?i)\\s*set\\s[^;]*;?\\s*', text) is not none) }}
{% endmacro %}
