"""Metrics, logs, and the query log with its report."""
