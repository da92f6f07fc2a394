"""The side that opens bundles. A `crew` keeps `worker` processes running; each takes jobs, and has an `auditor`."""
