# Fits one model, from a formula that model/formula.py has vetted or else from a model matrix.
# Usage: Rscript fit.R FOLDER exchange.R. Leaves FOLDER/fit.rds for references/evaluate.R.

source(commandArgs(trailingOnly = TRUE)[2])

# ---- From a formula

# R drops the row of a date that does not fit its format. With none, it reads 01/02/2024 as a day in the year 1.
strict_dates <- list2env(list(as.Date = function(x, ...) {
  if (is.numeric(x)) return(base::as.Date(x, ...))
  dates <- base::as.Date(as.character(x), ..., optional = TRUE)
  unread <- x[!is.na(x) & (is.na(dates) | dates < base::as.Date("1000-01-01"))]
  if (length(unread)) {
    refuse(paste0("as.Date cannot read '", unread[1], "'"), 'Give it the format, as in as.Date(day, "%d/%m/%Y").')
  }
  dates
}), parent = globalenv())

with_levels <- function(frame, levels) {
  for (name in intersect(names(levels), names(frame))) frame[[name]] <- factor(frame[[name]], levels[[name]])
  frame
}

check_frame <- function(frame, job) {
  if (nrow(frame) == 0) stop("no row is complete")
  frame[] <- lapply(frame, function(column) if (is.character(column)) factor(column) else column)
  counts <- vapply(frame[-1], function(column) if (is.factor(column)) nlevels(column) else NA, 0)
  if (any(counts == 1, na.rm = TRUE)) stop(names(which(counts == 1))[1], " has only one level in the complete rows")
  width <- max(counts - 1, 0, na.rm = TRUE)
  if (width <= job$most_columns) width <- ncol(model.matrix(terms(frame), head(frame, 1)))
  check_size(nrow(frame), width, job)
}

formula_fit <- function(job, data, tol) {
  formula <- as.formula(job$formula, env = strict_dates)
  frame <- model.frame(formula, data, drop.unused.levels = TRUE)
  y <- model.response(frame)
  if (NCOL(y) > 1 || !(is.numeric(y) || is.logical(y))) stop("the response must be one column of numbers")
  check_frame(frame, job)
  weights <- if (!is.null(job$weights)) as.name(job$weights)
  eval(bquote(lm(formula, data, weights = .(weights), na.action = na.omit, tol = .(tol), x = TRUE, y = TRUE)))
}

# For every data row, with NA where a value is missing.
formula_design <- function(fit, data, new) {
  complete <- !seq_len(nrow(data)) %in% fit$na.action
  design <- list(x = fit$x, y = as.numeric(fit$y), offset = fit$offset)
  if (!all(complete)) {
    frame <- with_levels(model.frame(terms(fit), data, na.action = na.pass), fit$xlevels)
    design <- list(
      x = model.matrix(terms(fit), frame, contrasts.arg = fit$contrasts),
      y = as.numeric(model.response(frame)), offset = model.offset(frame)
    )
    design$x[complete, ] <- fit$x
  }
  if (!is.null(new)) {
    predictors <- delete.response(terms(fit))
    frame <- model.frame(predictors, new, na.action = na.pass, xlev = fit$xlevels)
    design$new_x <- model.matrix(predictors, frame, contrasts.arg = fit$contrasts)
    design$new_offset <- model.offset(frame)
  }
  design
}

# Moves each entry by one unit in its last place, up or down.
nudged <- function(values) {
  values + sample(c(-1, 1), length(values), replace = TRUE) * 2^(floor(log2(abs(values))) - 52)
}

is_stable <- function(fit) {
  pivots <- function(qr) abs(diag(qr$qr))[seq_len(qr$rank)]
  kept <- fit$x[, !is.na(fit$coefficients), drop = FALSE]
  roots <- if (is.null(fit$weights)) 1 else sqrt(fit$weights)
  all(replicate(4, {
    moved <- qr(nudged(kept) * roots, tol = fit$qr$tol / 1000)
    moved$rank == fit$rank && all(abs(pivots(moved) / pivots(fit$qr) - 1) < 1e-4)
  }))
}

# A fit that was made before keeps its cut-off. Otherwise R's default may drop a column that can be estimated.
best_fit <- function(job, data) {
  if (!is.null(job$before)) {
    fit <- formula_fit(job, data, job$before$tol)
    aliased <- unname(which(is.na(fit$coefficients)))
    if (identical(colnames(fit$x), texts(job$before$columns)) && all(aliased %in% job$before$aliased)) return(fit)
  }
  fit <- formula_fit(job, data, job$tol)
  for (tol in c(1e-10, 1e-12)) {
    if (!anyNA(fit$coefficients)) break
    tighter <- formula_fit(job, data, tol)
    if (tighter$rank > fit$rank && is_stable(tighter)) fit <- tighter
  }
  fit
}

from_formula <- function(job, data, new) {
  levels <- setNames(lapply(job$levels, function(entry) texts(entry[-1])), vapply(job$levels, `[[`, "", 1))
  data <- with_levels(data, levels)
  new <- with_levels(new, levels)
  fit <- best_fit(job, data)
  list(scope = list(fit = fit, data = data, new = new), design = formula_design(fit, data, new))
}

# ---- From a model matrix

given_design <- function(job) {
  design <- job$numbers[intersect(c("x", "y", "offset", "new_x", "new_offset"), names(job$numbers))]
  for (key in intersect(c("x", "new_x"), names(design))) {
    design[[key]] <- matrix(design[[key]], ncol = length(job$before$columns), byrow = TRUE)
  }
  design
}

# The case's own names are never parsed. Its terms come as the numbers of their variables: a:b is v1:v2.
from_matrix <- function(job, data) {
  design <- given_design(job)
  weights <- if (!is.null(job$weights)) data[[job$weights]]
  rows <- which(complete.cases(design$x, design$y, design$offset, weights))
  assign <- as.integer(job$assign)
  x <- design$x[rows, , drop = FALSE]
  dimnames(x) <- list(rows, ifelse(assign == 0, "(Intercept)", paste0("c", seq_along(assign))))
  frame <- data.frame(y = design$y[rows], x = I(x))
  frame$o <- design$offset[rows]
  formula <- if (is.null(design$offset)) y ~ 0 + x else y ~ 0 + x + offset(o)
  environment(formula) <- list2env(list(w = weights[rows]), parent = globalenv())
  by_matrix <- lm(formula, frame, weights = w, tol = job$before$tol, y = TRUE)

  # The same fit, with the terms that anova and car go by. Those cannot build new rows, so by_matrix predicts.
  fit <- by_matrix
  labels <- vapply(job$term_variables, function(numbers) paste0("v", as.integer(numbers), collapse = ":"), "")
  fit$terms <- terms(reformulate(c("1", labels), "y", intercept = 0 %in% assign, env = globalenv()), keep.order = TRUE)
  fit$assign <- assign
  fit$x <- structure(x, assign = assign)
  names(fit$coefficients) <- colnames(x)
  colnames(fit$qr$qr) <- colnames(x)[fit$qr$pivot]
  scope <- list(fit = fit, data = data)
  if (!is.null(design$new_x)) {
    scope$new <- list(x = I(design$new_x), o = design$new_offset)
    scope$predict <- function(fit, ...) stats::predict(by_matrix, ...)
    environment(scope$predict) <- list2env(list(by_matrix = by_matrix), parent = globalenv())
  }
  list(scope = scope, design = design)
}

# Whether the formula gives the model that came with it. Another machine may round a logarithm differently.
is_rebuilt <- function(made, job) {
  given <- given_design(job)
  rows <- complete.cases(given$x, given$y)
  is_close <- function(ours, theirs, rows) {
    if (is.null(ours) || is.null(theirs)) return(is.null(ours) && is.null(theirs))
    ours <- as.matrix(ours)[rows, , drop = FALSE]
    theirs <- as.matrix(theirs)[rows, , drop = FALSE]
    sizes <- rep(apply(abs(theirs), 2, max, 0, na.rm = TRUE), each = nrow(theirs))
    all(is.na(ours) == is.na(theirs)) && all(abs(ours - theirs) <= 1e-14 * sizes, na.rm = TRUE)
  }
  fit <- made$scope$fit
  identical(colnames(fit$x), texts(job$before$columns)) && setequal(fit$na.action, which(!rows)) &&
    setequal(which(is.na(fit$coefficients)), job$before$aliased) &&
    all(vapply(c("x", "y", "offset"), function(key) is_close(made$design[[key]], given[[key]], rows), NA)) &&
    all(vapply(c("new_x", "new_offset"), function(key) is_close(made$design[[key]], given[[key]], TRUE), NA))
}

serve(function(job, folder) {
  set.seed(1)
  data <- read_frame(job, "data")
  new <- read_frame(job, "new")
  if (is.null(job$numbers[["x"]])) {
    made <- from_formula(job, data, new)
    has_formula <- TRUE
  } else {
    made <- if (!is.null(job$formula)) tryCatch(from_formula(job, data, new), error = function(error) NULL)
    has_formula <- !is.null(made) && is_rebuilt(made, job)
  }
  if (!has_formula) made <- from_matrix(job, data)
  fit <- made$scope$fit
  if (fit$rank == 0) stop("the model has no coefficient to estimate")
  saveRDS(made$scope, file.path(folder, "fit.rds"), compress = FALSE)

  numbers <- lapply(made$design, function(part) if (is.matrix(part)) c(t(part)) else part)
  numbers$kept <- !is.na(fit$coefficients)
  numbers$tol <- fit$qr$tol
  numbers$cluster <- if (!is.null(job$cluster)) as.integer(factor(data[[job$cluster]]))
  list(numbers = numbers, has_formula = has_formula, model = model_message(fit, fit$x))
})
