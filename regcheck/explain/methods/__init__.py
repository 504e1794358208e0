"""Other ways of stating, solving and summarising a regression, for the causes and patterns that need them."""
