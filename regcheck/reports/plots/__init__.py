"""Plots: what each shows (panels), where its marks fall (chart), and two ways to write them (svg, printing)."""
