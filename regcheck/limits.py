"""How much input regcheck takes. docs/limits.md states the same figures."""

MEGABYTE = 2**20

TEXT_BYTES = 128 * MEGABYTE
CASE_YAML_BYTES = 1 * MEGABYTE
SETTINGS_BYTES = 1 * MEGABYTE
ARRAY_BYTES = 512 * MEGABYTE
YAML_DEPTH = 20
YAML_ALIASES = 100
FORMULA_CHARACTERS = 20_000
MODEL_COLUMNS = 1_000
ROWS_ABOVE_HEADER = 50
TERMS_FOR_CAR = 40
EXACT_DURBIN_WATSON_ROWS = 2_000

# What an adapter may print between two answers. The bytes grow with the largest request.
LOG_LINES = 100_000
LOG_BYTES = 16 * MEGABYTE
