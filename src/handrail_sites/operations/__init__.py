"""Running a site: its workers, its log, its backups and its move to PostgreSQL."""
