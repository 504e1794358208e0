# Fits one model, evaluates the table of quantities, and measures how far rounding moves each value.
# Usage: Rscript record.R FOLDER. Reads FOLDER/job.json; writes FOLDER/model.json and FOLDER/numbers.f64.
# The formula has been vetted by regcheck/read/formula.py.

REFITS <- 32
DEFAULT_TOL <- 1e-7

as_frame <- function(columns) {
  if (!is.null(columns)) list2DF(columns)
}

# Moves each entry by one unit in its last place, up or down.
nudged <- function(values) {
  values + sample(c(-1, 1), length(values), replace = TRUE) * 2^(floor(log2(abs(values))) - 52)
}

solve_for <- function(fit, x, y, tol) {
  if (is.null(weights(fit))) lm.fit(x, y, tol = tol) else lm.wfit(x, y, weights(fit), tol = tol)
}

# Aliased columns become 0 and the cut-off drops, so that a nudge cannot change which columns are kept.
nudged_fit <- function(fit, x, y) {
  x[, is.na(coef(fit))] <- 0
  x <- nudged(x)
  y <- nudged(y)
  solved <- solve_for(fit, x, y, fit$qr$tol / 1000)
  fit[names(solved)] <- solved
  list(fit = fit, x = x, y = y)
}

is_stable <- function(fit) {
  pivots <- function(fit) abs(diag(fit$qr$qr))[seq_len(fit$rank)]
  x <- model.matrix(fit)
  all(replicate(4, {
    moved <- nudged_fit(fit, x, model.response(fit$model))$fit
    moved$rank == fit$rank && all(abs(pivots(moved) / pivots(fit) - 1) < 1e-4)
  }))
}

check_size <- function(frame, job) {
  if (nrow(frame) == 0) stop("no row is complete")
  width <- max(vapply(frame, nlevels, 0)) - 1
  if (width <= job$most_columns) width <- ncol(model.matrix(terms(frame), head(frame, 1)))
  if (width > job$most_columns) stop("the model has more columns than the limit of ", job$most_columns)
  if ((width + 2) * nrow(frame) > job$most_cells) stop("the model has more cells than the limit of ", job$most_cells)
}

fit_model <- function(job, data) {
  formula <- as.formula(job$formula, env = as.environment("package:stats"))
  weights <- if (!is.null(job$weights)) as.name(job$weights)
  fit_with <- function(tol) eval(bquote(lm(formula, data, weights = .(weights), na.action = na.omit, tol = .(tol))))
  check_size(with_factors(model.frame(formula, data, drop.unused.levels = TRUE)), job)
  fit <- fit_with(DEFAULT_TOL)
  if (inherits(fit, "mlm") || !is.numeric(model.response(fit$model))) stop("the response must be one column of numbers")
  if (fit$rank == 0) stop("the model has no coefficient to estimate")
  # R's default cut-off drops some columns that can be estimated.
  for (tol in c(1e-10, 1e-12)) {
    if (anyNA(coef(fit)) && (tighter <- fit_with(tol))$rank > fit$rank && is_stable(tighter)) fit <- tighter
  }
  fit
}

with_factors <- function(frame, levels = list()) {
  for (name in names(frame)[vapply(frame, function(column) is.character(column) || is.factor(column), NA)]) {
    column <- frame[[name]]
    frame[[name]] <- if (is.null(levels[[name]])) as.factor(column) else factor(column, levels[[name]])
  }
  frame
}

# Many quantities share one call, such as summary(fit).
once <- function(work) {
  results <- list()
  function(...) {
    key <- paste(deparse(sys.call()), collapse = "")
    if (is.null(results[[key]])) results[[key]] <<- work(...)
    results[[key]]
  }
}

evaluate <- function(job, fit, x, y, new, quantities) {
  # lmtest refits with the default cut-off and goes wrong on aliased columns, so it gets the kept columns
  # or, where it would drop one of those, an orthonormal basis of them.
  kept <- if (job$tight) qr.Q(fit$qr)[, seq_len(fit$rank), drop = FALSE] else x[, !is.na(coef(fit)), drop = FALSE]
  slopes <- attr(x, "assign") != 0
  scope <- list2env(list(
    fit = fit, new = new, level = job$level, y = y,
    x = if (sum(slopes) == 1 && is.null(fit$contrasts)) x[, slopes],
    summary = once(summary), anova = once(anova), predict = once(predict), shapiro.test = once(shapiro.test),
    dwtest = once(function(fit, alternative = "greater") lmtest::dwtest(y ~ 0 + kept, alternative = alternative)),
    bptest = once(function(fit) lmtest::bptest(y ~ 0 + kept))
  ), parent = globalenv())
  lapply(quantities, function(quantity) {
    value <- function() as.numeric(eval(str2lang(quantity$r), scope))
    if (!eval(str2lang(quantity$condition), scope)) NULL
    else if (quantity$optional) tryCatch(value(), error = function(error) NULL)
    else value()
  })
}

largest_change <- function(noise, value, moved) {
  if (length(moved) != length(value)) return(rep(Inf, length(value)))
  change <- abs(moved - value)
  change[is.na(change)] <- Inf
  change[which(moved == value | (is.na(moved) & is.na(value)))] <- 0
  pmax(noise, change)
}

# The model matrix and response for every data row, with NA where a value is missing.
all_rows <- function(fit, data, complete) {
  frame <- with_factors(model.frame(terms(fit), data, na.action = na.pass), fit$xlevels)
  x <- model.matrix(terms(fit), frame, contrasts.arg = fit$contrasts)
  y <- as.numeric(model.response(frame))
  x[complete, ] <- model.matrix(fit)
  y[complete] <- model.response(fit$model)
  list(x = x, y = y)
}

record <- function(folder) {
  job <- jsonlite::fromJSON(file.path(folder, "job.json"), simplifyDataFrame = FALSE, simplifyMatrix = FALSE)
  set.seed(1)
  data <- as_frame(job$data)
  new <- as_frame(job$new_data)
  fit <- fit_model(job, data)
  job$tight <- fit$qr$tol < DEFAULT_TOL
  x <- model.matrix(fit)
  rownames(x) <- NULL
  y <- as.numeric(model.response(fit$model))

  values <- Filter(length, evaluate(job, fit, x, y, new, job$quantities))
  noise <- lapply(values, function(value) numeric(length(value)))
  set.seed(1)
  for (refit in seq_len(REFITS)) {
    cat("refit", refit - 1, REFITS, "\n")
    flush(stdout())
    moved <- nudged_fit(fit, x, y)
    moved_values <- evaluate(job, moved$fit, moved$x, moved$y, new, job$quantities[names(values)])
    noise <- Map(largest_change, noise, values, moved_values)
  }

  complete <- !seq_len(nrow(data)) %in% fit$na.action
  design <- all_rows(fit, data, complete)
  predictors <- delete.response(terms(fit))
  new_x <- if (!is.null(new)) {
    frame <- model.frame(predictors, new, na.action = na.pass, xlev = fit$xlevels)
    t(model.matrix(predictors, frame, contrasts.arg = fit$contrasts))
  }
  numbers <- c(list(complete = complete, x = t(design$x), y = design$y, new_x = new_x), value = values, noise = noise)
  writeBin(as.numeric(unlist(numbers, use.names = FALSE)), file.path(folder, "numbers.f64"), endian = "little")
  term_labels <- attr(terms(fit), "term.labels")
  jsonlite::write_json(list(
    lengths = as.list(lengths(numbers)), tol = format(fit$qr$tol),
    columns = I(colnames(x)), terms = I(term_labels), assign = I(attr(x, "assign")),
    factors = I(as.character(names(fit$contrasts))),
    versions = list(R = as.character(getRversion()), lmtest = packageDescription("lmtest")$Version)
  ), file.path(folder, "model.json"), auto_unbox = TRUE)
}

absent <- Filter(function(package) !requireNamespace(package, quietly = TRUE), c("jsonlite", "lmtest"))
if (length(absent)) quit(status = 3)
invisible(Sys.setlocale("LC_COLLATE", "C")) # a factor's baseline level depends on it
tryCatch(suppressWarnings(record(commandArgs(trailingOnly = TRUE))), error = function(error) {
  message(conditionMessage(error))
  quit(status = 1)
})
