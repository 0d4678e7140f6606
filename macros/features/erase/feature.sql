{#- `erase` removes keys from a model and all of its state. Their digests stay, and make their later rows stale.
    Whoever can read a digest can test a guess against it. -#}
{% macro _erase_feature() %}
    {{ return(dedup_merge._new_feature(
        state_tables={'erased': dedup_merge._new_state_table(
            holds='the digests of the erased keys', if_lost='a batch can bring them back, so erase them again',
            has_keys=false, bars_keys=true, is_undone=false, is_taken_back=false,
            is_secret=true, without_keys=dedup_merge._unerased,
            explain=dedup_merge._explain_erasure
        )},
        columns=dedup_merge._protect_digests,
        filter_batch=dedup_merge._without_erased_keys,
        describe=dedup_merge._describe_erased_keys,
        rename=dedup_merge._rename_erased_key
    )) }}
{% endmacro %}


{#- A model that an `erase` reaches, with a table of its keys that are to go and their `digests`. -#}
{% macro _new_erasure(node, run, layout, digests, is_follower=false) %}
    {{ return({'node': node, 'run': run, 'layout': layout, 'digests': digests, 'is_follower': is_follower}) }}
{% endmacro %}
