"""The one reading layer: files and containers in, named columns out, with no text changed."""
