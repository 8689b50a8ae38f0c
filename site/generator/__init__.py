"""Writes the pages of the site. scripts/site runs it, and docs/site.md describes it."""
