"""The functions that users call. Each resolves names and options, then hands over to the layers below."""
