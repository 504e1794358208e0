# Reads the model out of an lm that the user saved with saveRDS. Usage: Rscript saved_fit.R FOLDER exchange.R.
# The file is trusted like a script: its terms are evaluated.

source(commandArgs(trailingOnly = TRUE)[2])

how_to_save <- 'In R, save the result of lm or aov with saveRDS(list(fit = fit, data = d), "fit.rds").'

read_saved <- function(path) {
  saved <- tryCatch(readRDS(path), error = function(error) {
    refuse(paste("R cannot read this as a file from saveRDS:", conditionMessage(error)), how_to_save)
  })
  if (is.object(saved) || !is.list(saved)) return(list(fit = saved))
  if (is.null(saved[["fit"]])) refuse("it holds a list with no element named fit", how_to_save)
  data <- saved[["data"]]
  if (!is.null(data) && !is.list(data)) refuse("its element named data is not a data frame", how_to_save)
  list(fit = saved[["fit"]], data = if (!is.null(data)) as.data.frame(data, optional = TRUE))
}

check_fit <- function(fit) {
  if (inherits(fit, "mlm")) refuse("the fit has several responses", "Fit and record one at a time.")
  if (inherits(fit, "aovlist")) refuse("an aov with Error() is several fits, not one", "Fit it without Error().")
  if (is.data.frame(fit)) refuse("it holds a data frame, not a fit", how_to_save)
  if (!identical(setdiff(class(fit), "aov"), "lm")) {
    refuse(paste0("it holds an object of class ", class(fit)[1], ", not a plain lm or aov fit"), how_to_save)
  }
  if (is.null(fit[["model"]])) refuse("the fit has no model frame", "Fit it again without model = FALSE.")
  if (length(fit$coefficients) == 0) refuse("the model has no coefficient to estimate")
  if (is.factor(fit$model[[1]]) || is.character(fit$model[[1]])) refuse("the response is not numbers")
}

# A fit names its contrasts, and may name a function from a package that was attached at the time.
matrix_of <- function(fit) {
  if (!is.null(fit[["x"]])) return(fit[["x"]])
  for (name in Filter(is.character, fit$contrasts)) {
    if (exists(name, mode = "function")) next
    package <- Find(function(package) {
      requireNamespace(package, quietly = TRUE) && name %in% getNamespaceExports(package)
    }, c("MASS", "car"))
    if (is.null(package)) refuse(paste("the fit's contrasts need the function", name), "Fit it again with x = TRUE.")
    assign(name, getExportedValue(package, name), globalenv())
  }
  model.matrix(fit)
}

tol_of <- function(fit) {
  if (!is.null(fit$qr)) fit$qr$tol else if (is.numeric(fit$call$tol)) fit$call$tol else 1e-7
}

check_solution <- function(fit, x, y) {
  weights <- if (is.null(fit$weights)) rep(1, length(y)) else fit$weights
  again <- lm.wfit(x, y, weights, fit$offset, tol = tol_of(fit))
  is_same <- identical(unname(is.na(again$coefficients)), unname(is.na(c(fit$coefficients)))) && isTRUE(all(
    abs(again$coefficients - fit$coefficients) <= 1e-4 * max(abs(fit$coefficients), na.rm = TRUE), na.rm = TRUE
  ))
  if (!is_same) refuse("least squares on the fit's own model frame does not give its coefficients", "Fit it again.")
}

# ---- Rows and columns

# For each row before na.action dropped any, its row in the model frame or NA, and its name.
rows_of <- function(fit) {
  is_dropped <- seq_len(nrow(fit$model) + length(fit$na.action)) %in% fit$na.action
  names <- as.character(seq_along(is_dropped))
  names[!is_dropped] <- rownames(fit$model)
  if (!is.null(names(fit$na.action))) names[fit$na.action] <- names(fit$na.action)
  list(in_frame = replace(cumsum(!is_dropped), is_dropped, NA), names = names)
}

take <- function(column, rows) if (length(dim(column)) == 2) column[rows, , drop = FALSE] else column[rows]

# Whether these rows of `data` give what the model frame holds. NA if none of its variables can be checked.
agrees <- function(fit, data, rows) {
  variables <- as.list(attr(terms(fit), "predvars"))[-1]
  same <- vapply(seq_along(variables), function(at) {
    if (!any(all.vars(variables[[at]]) %in% names(data))) return(NA)
    value <- tryCatch(eval(variables[[at]], data, environment(terms(fit))), error = function(error) NULL)
    if (NROW(value) != nrow(data)) return(NA)
    pair <- list(take(value, rows), fit$model[[at]])
    pair <- lapply(pair, if (any(vapply(pair, is.factor, NA))) as.character else function(part) c(unclass(part)))
    isTRUE(all.equal(pair[[1]], pair[[2]], tolerance = 1e-12, check.attributes = FALSE))
  }, NA)
  is_column <- vapply(variables, is.name, NA)
  if (all(is.na(same))) NA else any(same, na.rm = TRUE) && all(same[is_column], na.rm = TRUE)
}

# By name; or by the name that a row had before `subset` repeated it; or by number, for a fit made without `data =`.
rows_in_data <- function(fit, data, rows) {
  first_names <- sub("\\.[0-9]+$", "", rows$names)
  by_number <- match(rows$names, seq_len(nrow(data)))
  for (found in list(match(rows$names, rownames(data)), match(first_names, rownames(data)), by_number)) {
    used <- found[!is.na(rows$in_frame)]
    if (anyNA(used)) next
    verdict <- agrees(fit, data, used)
    if (isTRUE(verdict) || (is.na(verdict) && length(found) == nrow(data))) return(found)
  }
  refuse("its data are not the rows and values that the fit was made from", "Save the data frame that lm was given.")
}

# As numbers, logical or text. A matrix becomes its columns, named as in the model matrix.
plain <- function(name, column) {
  if (NCOL(column) > 1) {
    ends <- if (is.null(colnames(column))) seq_len(ncol(column)) else colnames(column)
    return(do.call(c, lapply(seq_along(ends), function(at) plain(paste0(name, ends[at]), column[, at]))))
  }
  if (inherits(column, "POSIXt")) column <- format(as.POSIXct(column), "%Y-%m-%dT%H:%M:%SZ", tz = "UTC")
  if (inherits(column, "Date")) column <- format(column, "%Y-%m-%d")
  if (is.factor(column)) column <- replace(levels(column), is.na(levels(column)), "NA")[as.integer(column)]
  if (is.atomic(column) && !is.complex(column)) setNames(list(as.vector(unclass(column))), name)
}

# The user's own columns where `data` has them, and otherwise those of the model frame.
columns_of <- function(fit, data, rows, in_data) {
  variables <- as.list(attr(terms(fit), "variables"))[-1]
  is_known <- function(name) name %in% c(names(data), names(fit$model), "T", "F", "pi") || startsWith(name, "contr.")
  named <- unique(c(all.vars(terms(fit)), all.vars(fit$call$offset)))
  is_lost <- vapply(variables, function(variable) {
    if (is.name(variable)) !as.character(variable) %in% names(data) else !all(vapply(all.vars(variable), is_known, NA))
  }, NA)
  c(
    lapply(data[intersect(names(data), named)], take, in_data),
    lapply(fit$model[seq_along(variables)][is_lost], take, rows$in_frame)
  )
}

weights_name <- function(fit, columns, weights) {
  name <- if (is.name(fit$call$weights)) as.character(fit$call$weights) else "(weights)"
  is_free <- is.null(columns[[name]]) || isTRUE(all(columns[[name]] == weights | is.na(weights)))
  if (is_free) name else "(weights)"
}

cluster_of <- function(name, fit, data, rows, in_data) {
  if (name %in% names(data)) return(take(data[[name]], in_data))
  if (name %in% names(fit$model)) return(take(fit$model[[name]], rows$in_frame))
  refuse(
    paste0("there is no column named '", name, "' in ", if (is.null(data)) "the fit's model frame" else "its data"),
    if (is.null(data)) how_to_save else paste0("Its columns are ", toString(names(data), width = 300), ".")
  )
}

# An `offset =` argument joins the formula, so that a formula always says all that the model is.
formula_of <- function(fit) {
  formula <- formula(terms(fit))
  if (!is.null(fit$model[["(offset)"]])) formula[[3]] <- call("+", formula[[3]], call("offset", fit$call$offset))
  paste(trimws(deparse(formula, width.cutoff = 500)), collapse = " ")
}

# ---- New rows

needed_for_new_rows <- function(fit) {
  names <- unique(c(all.vars(attr(delete.response(terms(fit)), "predvars")), all.vars(fit$call$offset)))
  is_constant <- function(name) {
    value <- get0(name, environment(terms(fit)))
    startsWith(name, "contr.") || (is.atomic(value) && length(value) > 0 && NROW(value) < nrow(fit$model))
  }
  names[!vapply(names, is_constant, NA)]
}

like <- function(column, original) {
  if (inherits(original, "Date")) return(as.Date(column, "%Y-%m-%d"))
  if (inherits(original, "POSIXt")) return(as.POSIXct(sub("T", " ", column), tz = "UTC"))
  if (!is.factor(original) || !all(column %in% c(levels(original), NA))) return(column)
  factor(column, levels(original), ordered = is.ordered(original))
}

new_design <- function(fit, new, columns) {
  new[] <- lapply(names(new), function(name) like(new[[name]], columns[[name]]))
  predictors <- delete.response(terms(fit))
  frame <- model.frame(predictors, new, na.action = na.pass, xlev = fit$xlevels)
  offsets <- cbind(model.offset(frame), eval(fit$call$offset, new, environment(predictors)))
  list(
    new_x = c(t(model.matrix(predictors, frame, contrasts.arg = fit$contrasts))),
    new_offset = if (!is.null(offsets)) rowSums(offsets)
  )
}

serve(function(job, folder) {
  saved <- read_saved(file.path(folder, "saved.rds"))
  fit <- saved$fit
  data <- saved$data
  check_fit(fit)
  x <- matrix_of(fit)
  y <- as.numeric(fit$model[[1]])
  check_size(nrow(x), ncol(x), job)
  check_solution(fit, x, y)

  rows <- rows_of(fit)
  in_data <- if (!is.null(data)) rows_in_data(fit, data, rows)
  columns <- columns_of(fit, data, rows, in_data)
  levels <- lapply(Filter(is.factor, columns), function(column) levels(droplevels(column)))
  weights <- NULL
  if (!is.null(fit$weights)) {
    values <- as.numeric(fit$weights)[rows$in_frame]
    weights <- weights_name(fit, columns, values)
    if (is.null(columns[[weights]])) columns[[weights]] <- values
  }
  if (!is.null(job$cluster) && is.null(columns[[job$cluster]])) {
    columns[[job$cluster]] <- cluster_of(job$cluster, fit, data, rows, in_data)
  }
  flat <- do.call(c, unname(Map(plain, names(columns), columns)))
  frame <- frame_message(flat[!duplicated(names(flat))])

  whole_x <- x[rows$in_frame, , drop = FALSE]
  whole_x[, attr(x, "assign") == 0] <- 1
  offset <- if (!is.null(fit$offset)) as.numeric(fit$offset)[rows$in_frame]
  new <- read_frame(job, "new")
  list(
    numbers = c(list(
      x = c(t(whole_x)), y = y[rows$in_frame], offset = offset,
      kept = !is.na(fit$coefficients), tol = tol_of(fit), data = frame$numbers
    ), if (!is.null(new)) new_design(fit, new, columns)),
    model = model_message(fit, x), data = frame$columns, formula = formula_of(fit), weights = weights,
    row_names = I(rows$names), column_levels = levels_message(levels[lengths(levels) <= job$most_columns]),
    needed = I(needed_for_new_rows(fit))
  )
})
