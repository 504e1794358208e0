# Prints the median seconds that R takes for the same statistics. Arguments: doubles, rows, predictors, repeats.
arguments <- commandArgs(trailingOnly = TRUE)
sizes <- as.numeric(arguments[-1])
numbers <- matrix(readBin(arguments[1], "double", sizes[1] * (sizes[2] + 1)), sizes[1], byrow = TRUE)
y <- numbers[, 1]
x <- numbers[, -1]
work <- function() {
  start <- Sys.time()
  fit <- lm(y ~ x)
  influence <- lm.influence(fit, do.coef = FALSE)
  list(
    coef(summary(fit)), confint(fit), rstandard(fit, influence), rstudent(fit, influence),
    cooks.distance(fit, influence), lmtest::dwtest(fit), lmtest::bptest(fit)
  )
  as.numeric(Sys.time() - start, units = "secs")
}
invisible(loadNamespace("lmtest"))
cat(median(replicate(sizes[3], work())))
