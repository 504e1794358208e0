# Prints the median seconds that R takes for the same statistics. Arguments: doubles, work, rows, predictors, repeats.
arguments <- commandArgs(trailingOnly = TRUE)
sizes <- as.numeric(arguments[-(1:2)])
numbers <- matrix(readBin(arguments[1], "double", sizes[1] * (sizes[2] + 1)), sizes[1], byrow = TRUE)
y <- numbers[, 1]
x <- numbers[, -1]
plain <- function(fit) {
  influence <- lm.influence(fit, do.coef = FALSE)
  list(
    coef(summary(fit)), confint(fit), rstandard(fit, influence), rstudent(fit, influence),
    cooks.distance(fit, influence), lmtest::dwtest(fit), lmtest::bptest(fit)
  )
}
robust <- function(fit) {
  list(sandwich::vcovHC(fit, "HC3"), sandwich::vcovCL(fit, seq_along(y) %% 1000), dffits(fit))
}
work <- function() {
  start <- Sys.time()
  get(arguments[2])(lm(y ~ x))
  as.numeric(Sys.time() - start, units = "secs")
}
invisible(lapply(c("lmtest", "sandwich"), loadNamespace))
cat(median(replicate(sizes[3], work())))
