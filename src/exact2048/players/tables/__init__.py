"""Exact answers: small boards and formations, solved once and then looked up."""
