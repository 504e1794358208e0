# A scope in which the costly calls that many quantities share, such as summary(fit), run once.
remembering_scope <- function(values) {
  results <- new.env()
  once <- function(work) function(...) {
    key <- paste(deparse(sys.call()), collapse = "")
    if (is.null(results[[key]])) results[[key]] <- work(...)
    results[[key]]
  }
  from_package <- function(package, name) {
    once(getExportedValue(as.character(substitute(package)), as.character(substitute(name))))
  }
  shared <- lapply(list(summary = summary, anova = anova, predict = predict, shapiro.test = shapiro.test), once)
  list2env(c(shared, list(`::` = from_package), values), parent = globalenv())
}
