"""The database: `tables` is its shape, `database` opens it, and each other module has the queries of one subject."""
