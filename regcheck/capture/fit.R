# Fits one model. Usage: Rscript fit.R FOLDER. Reads FOLDER/job.json, whose formula model/formula.py has vetted.
# Writes FOLDER/model.json, FOLDER/design.f64, and FOLDER/fit.rds for references/evaluate.R.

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
  fit <- fit_with(job$tol)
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

# The model matrix and response for every data row, with NA where a value is missing.
all_rows <- function(fit, data, complete) {
  frame <- with_factors(model.frame(terms(fit), data, na.action = na.pass), fit$xlevels)
  x <- model.matrix(terms(fit), frame, contrasts.arg = fit$contrasts)
  y <- as.numeric(model.response(frame))
  x[complete, ] <- model.matrix(fit)
  y[complete] <- model.response(fit$model)
  list(x = x, y = y)
}

capture <- function(folder) {
  job <- jsonlite::fromJSON(file.path(folder, "job.json"), simplifyDataFrame = FALSE, simplifyMatrix = FALSE)
  set.seed(1)
  data <- with_factors(as_frame(job$data))
  of_columns <- lapply(Filter(is.factor, data), levels)
  new <- with_factors(as_frame(job$new_data), of_columns)
  fit <- fit_model(job, data)
  x <- model.matrix(fit)
  saveRDS(list(fit = fit, data = data, new = new), file.path(folder, "fit.rds"), compress = FALSE)

  complete <- !seq_len(nrow(data)) %in% fit$na.action
  design <- all_rows(fit, data, complete)
  predictors <- delete.response(terms(fit))
  new_x <- if (!is.null(new)) {
    frame <- model.frame(predictors, new, na.action = na.pass, xlev = fit$xlevels)
    t(model.matrix(predictors, frame, contrasts.arg = fit$contrasts))
  }
  cluster <- if (!is.null(job$cluster)) as.integer(factor(data[[job$cluster]]))
  numbers <- list(kept = !is.na(coef(fit)), x = t(design$x), y = design$y, new_x = new_x, cluster = cluster)
  writeBin(as.numeric(unlist(numbers, use.names = FALSE)), file.path(folder, "design.f64"), endian = "little")
  term_labels <- attr(terms(fit), "term.labels")
  jsonlite::write_json(list(
    lengths = as.list(lengths(numbers)), tol = format(fit$qr$tol),
    columns = I(colnames(x)), terms = I(term_labels), assign = I(attr(x, "assign")),
    factors = I(as.character(names(fit$contrasts))), levels = lapply(modifyList(of_columns[setdiff(names(of_columns), job$cluster)], as.list(fit$xlevels)), I)
  ), file.path(folder, "model.json"), auto_unbox = TRUE)
}

absent <- Filter(function(package) !requireNamespace(package, quietly = TRUE), "jsonlite")
if (length(absent)) quit(status = 3)
invisible(Sys.setlocale("LC_COLLATE", "C")) # a factor's baseline level depends on it
tryCatch(suppressWarnings(capture(commandArgs(trailingOnly = TRUE))), error = function(error) {
  message(conditionMessage(error))
  quit(status = 1)
})
