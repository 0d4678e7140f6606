{{ config(materialized='view', enabled=true if var('dedup_report_models', none) else false) }}

{{ dedup_merge._report_sql(var('dedup_report_models', none)) }}
