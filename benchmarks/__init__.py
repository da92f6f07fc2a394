"""Measurements over a labelled corpus. Each subpackage is one benchmark; the modules here serve them all."""
