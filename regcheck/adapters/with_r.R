# R as its users call it: lm with default settings, then each quantity's own expression.
# regcheck vets every formula before it sends it.

absent <- Filter(function(package) !requireNamespace(package, quietly = TRUE), c("jsonlite", "lmtest"))
if (length(absent)) quit(status = 3)
suppressPackageStartupMessages(library(lmtest))
invisible(Sys.setlocale("LC_COLLATE", "C")) # the cases' baseline levels
quantities <- jsonlite::fromJSON(Sys.getenv("REGCHECK_QUANTITIES"), simplifyVector = FALSE)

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
  data <- list2DF(request$data)
  fit <- eval(bquote(lm(.(as.formula(request$formula)), data, weights = .(request$weights))))
  slopes <- model.matrix(fit)[, fit$assign != 0, drop = FALSE]
  scope <- list(
    fit = fit, level = request$level, new = if (length(request$new_data)) list2DF(request$new_data),
    y = model.response(fit$model), x = if (ncol(slopes) == 1 && is.null(fit$contrasts)) slopes[, 1]
  )
  Filter(length, lapply(quantities, function(quantity) {
    if (!eval(str2lang(quantity$condition), scope)) return(NULL)
    values <- tryCatch(as.numeric(eval(str2lang(quantity$r), scope)), error = function(error) NULL)
    labels <- switch(quantity$axis,
      coefficient = names(coef(fit, complete = length(values) == length(coef(fit)))),
      term = rownames(anova(fit))
    )
    if (length(values)) exact(values, labels)
  }))
}

say(list(meta = list(name = "R", version = as.character(getRversion()))))
for (line in readLines(file("stdin"), encoding = "UTF-8")) {
  request <- jsonlite::fromJSON(line, simplifyDataFrame = FALSE)
  values <- tryCatch(suppressWarnings(answer(request)), error = function(error) list(error = conditionMessage(error)))
  say(setNames(list(values), request$case))
}
