"""A small document model, and its renderings for terminals and Markdown. It knows nothing of scores."""
