"""Thin adapters to training loops, harnesses and clusters. None imports a framework before it is used."""
