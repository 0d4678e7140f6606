"""Side-by-side timings of dedup_merge and what users run today. docs/performance.md gives the method."""
