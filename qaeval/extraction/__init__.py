"""Lists, records and spans: items that are all required, paired one to one and counted."""
