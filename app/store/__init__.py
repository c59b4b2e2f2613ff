"""What outlives a process: uploads, links and jobs, in SQLite or PostgreSQL."""
