"""Solr's `select`, for the clients that speak it."""
