"""Summaries as email."""
