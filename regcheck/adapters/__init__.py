"""The adapters behind `run --with`. Each uses its library as its users do, and corrects nothing."""
