"""Generates the clients' calls and types."""
