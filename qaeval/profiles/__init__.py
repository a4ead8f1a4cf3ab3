"""Profiles: the rules that turn a prediction and its references into scores."""
