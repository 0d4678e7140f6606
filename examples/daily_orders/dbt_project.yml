name: daily_orders
profile: daily_orders
flags:
  send_anonymous_usage_stats: false
  require_generic_test_arguments_property: true
vars:
  day: 1
