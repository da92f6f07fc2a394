"""The service under load, beside the command line."""
