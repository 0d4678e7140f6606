name: recipes
profile: recipes
flags:
  send_anonymous_usage_stats: false
  require_generic_test_arguments_property: true
vars:
  # The seeds hold three days of deliveries, 2026-04-01 to 2026-04-03. Each model reads what had arrived by today.
  today: "2026-04-01"
  # The first day that daily_revenue works out again.
  since: "2026-01-01"
