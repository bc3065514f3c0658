"""Files in which each event is a set of named cells: CSV, TSV, XLSX and JSON."""
