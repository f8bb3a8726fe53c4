"""The SQLite catalog: the only code with SQL. Each module is a set of functions over one `Catalog`."""
