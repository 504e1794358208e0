# The peer in R: what a maintainer writes without regcheck.
files <- lapply(commandArgs(trailingOnly = TRUE), jsonlite::fromJSON)
stopifnot(isTRUE(all.equal(files[[2]], files[[1]], tolerance = 1e-5)))
