"""A worker: one supervisor, which has the database to itself, and a process for each running job."""
