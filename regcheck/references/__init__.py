"""Where right answers come from: R, the exact answer, and the noise of each. It never imports the core."""
