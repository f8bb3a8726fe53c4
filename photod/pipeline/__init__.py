"""Ingestion: survey, read, record, match, follow up. `ingest.Pipeline` assembles the stages."""
