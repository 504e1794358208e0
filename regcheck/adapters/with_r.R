# R as its users call it: lm with default settings, then each quantity's own expression.
# regcheck vets every formula before it sends it.

absent <- Filter(function(package) !requireNamespace(package, quietly = TRUE), c("jsonlite", "lmtest"))
if (length(absent)) quit(status = 3)
source(commandArgs(trailingOnly = TRUE))
quantities <- lapply(jsonlite::fromJSON(Sys.getenv("REGCHECK_QUANTITIES"), simplifyVector = FALSE), function(quantity) {
  call <- str2lang(quantity$r)
  list(call = call, axis = quantity$axis, needs = intersect(all.vars(call), c("x", "y", "new", "cluster")))
})

say <- function(value) {
  cat(jsonlite::toJSON(value, auto_unbox = TRUE, json_verbatim = TRUE), "\n")
  flush(stdout())
}

# jsonlite writes 15 digits at most. Labels matter where R leaves out an aliased column or term.
exact <- function(values, labels) {
  text <- ifelse(is.finite(values), sprintf("%.17g", values), sprintf('"%s"', values))
  if (is.null(labels)) return(structure(sprintf("[%s]", paste(text, collapse = ",")), class = "json"))
  setNames(lapply(text, structure, class = "json"), labels)
}

answer <- function(request) {
  if (is.null(request$formula)) return(list(skip = "the case has no formula"))
  as_frame <- function(columns) {
    for (name in intersect(names(request$levels), names(columns))) columns[[name]] <- factor(columns[[name]], request$levels[[name]])
    list2DF(columns)
  }
  data <- as_frame(request$data)
  fit <- eval(bquote(lm(.(as.formula(request$formula)), data, weights = .(request$weights))))
  given <- list(fit = fit, level = request$level, lag = request$lag)
  if (length(request$new_data)) given$new <- as_frame(request$new_data)
  if (length(request$cluster)) given$cluster <- request$cluster[as.integer(rownames(fit$model))]
  if (sum(fit$assign != 0) == 1 && !length(c(fit$contrasts, fit$weights))) {
    given[c("x", "y")] <- list(model.matrix(fit)[, fit$assign != 0], as.numeric(model.response(fit$model)))
  }
  scope <- remembering_scope(given)
  Filter(length, lapply(quantities, function(quantity) {
    if (!all(quantity$needs %in% names(given))) return(NULL)
    values <- tryCatch(eval(quantity$call, scope), error = function(error) NULL)
    values <- as.numeric(if (is.matrix(values)) t(values) else values)
    labels <- switch(quantity$axis,
      coefficient = names(coef(fit, complete = length(values) == length(coef(fit)))),
      term = if (length(values) <= length(labels(terms(fit)))) rownames(anova(fit))
    )
    if (length(values)) exact(values, labels)
  }))
}

say(list(meta = list(name = "R", version = as.character(getRversion()))))
for (line in readLines(file("stdin"), encoding = "UTF-8")) {
  request <- jsonlite::fromJSON(line, simplifyDataFrame = FALSE)
  values <- tryCatch(suppressMessages(suppressWarnings(answer(request))), error = function(error) list(error = conditionMessage(error)))
  say(setNames(list(values), request$case))
}
