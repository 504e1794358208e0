"""Results files, sheets and Python objects, lined up with a case."""
