"""Fetching the web addresses that a user gives."""
