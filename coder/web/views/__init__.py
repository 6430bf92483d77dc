"""What the page shows of a study beyond its files. These modules are slow to import, so they load late."""
