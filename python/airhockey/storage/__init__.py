"""Where sweeps and comparisons keep their results: SQLite in their folder, or PostgreSQL."""
