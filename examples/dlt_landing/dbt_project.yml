name: dlt_landing
profile: dlt_landing
flags:
  send_anonymous_usage_stats: false
