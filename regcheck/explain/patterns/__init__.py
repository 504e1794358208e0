"""Works out from the numbers how values that no cause explains relate to R's."""
