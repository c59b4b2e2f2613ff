"""What outlives a process: uploads, links, jobs and classes, in SQLite or PostgreSQL."""
