# Runs the R code of each quantity, and measures how far rounding moves those that a package works out its own way.
# Usage: Rscript evaluate.R FOLDER remember.R. Reads FOLDER/questions.json, and FOLDER/fit.rds if there is one.
# Writes FOLDER/answers.json and FOLDER/answers.f64. Any formula in the code has been vetted by model/formula.py.

arguments <- commandArgs(trailingOnly = TRUE)
folder <- arguments[1]
source(arguments[2])

# For each piece of code its numbers, with a matrix by rows, or else the error that stopped it.
evaluate <- function(code, given) {
  scope <- remembering_scope(given)
  lapply(code, function(lines) tryCatch({
    value <- eval(parse(text = lines, keep.source = FALSE), scope)
    as.numeric(if (is.matrix(value)) t(value) else unname(value))
  }, error = conditionMessage))
}

# Moves each entry by one unit in its last place, up or down.
nudged <- function(values) {
  values + sample(c(-1, 1), length(values), replace = TRUE) * 2^(floor(log2(abs(values))) - 52)
}

# Aliased columns become 0 and the cut-off drops, so that a nudge cannot change which columns are kept.
nudged_fit <- function(fit) {
  x <- model.matrix(fit)
  x[, is.na(coef(fit))] <- 0
  x[] <- nudged(x)
  y <- nudged(model.response(fit$model, "numeric"))
  weights <- if (is.null(fit$weights)) rep(1, length(y)) else fit$weights
  solved <- lm.wfit(x, y, weights, fit$offset, tol = fit$qr$tol / 1000)
  solved$weights <- fit$weights
  fit[names(solved)] <- solved
  fit[c("x", "y")] <- list(x, y) # where packages look before they go back to the data
  fit$model[[1]] <- y
  fit
}

largest_change <- function(noise, value, moved) {
  if (!is.numeric(moved) || length(moved) != length(value)) return(rep(Inf, length(value)))
  change <- abs(moved - value)
  change[is.na(change)] <- Inf
  change[which(moved == value | (is.na(moved) & is.na(value)))] <- 0
  pmax(noise, change)
}

given_by <- function(job) {
  if (is.null(job$data)) return(readRDS(file.path(folder, "fit.rds")))
  scope <- list2env(list(data = list2DF(job$data), new = if (length(job$new)) list2DF(job$new)), parent = globalenv())
  eval(parse(text = job$fit), scope)
  as.list(scope)
}

answer <- function() {
  job <- jsonlite::fromJSON(file.path(folder, "questions.json"), simplifyDataFrame = FALSE, simplifyMatrix = FALSE)
  given <- given_by(job)
  installed <- Filter(function(package) nzchar(system.file(package = package)), c("lmtest", "sandwich", "car"))
  can_run <- vapply(job$packages, function(packages) all(unlist(packages) %in% installed), NA)
  results <- evaluate(job$code[can_run], given)
  values <- Filter(is.numeric, results)

  delicate <- intersect(as.character(job$delicate), names(values))
  noise <- lapply(values[delicate], function(value) numeric(length(value)))
  set.seed(1)
  for (refit in seq_len(job$refits)) {
    moved <- replace(given, "fit", list(nudged_fit(given$fit)))
    noise <- Map(largest_change, noise, values[delicate], evaluate(job$code[delicate], moved))
  }

  numbers <- c(value = values, noise = noise)
  writeBin(as.numeric(unlist(numbers, use.names = FALSE)), file.path(folder, "answers.f64"), endian = "little")
  versions <- lapply(setNames(nm = installed), packageDescription, fields = "Version")
  jsonlite::write_json(list(
    lengths = as.list(lengths(numbers)), stopped = Filter(is.character, results),
    versions = c(list(R = as.character(getRversion())), versions)
  ), file.path(folder, "answers.json"), auto_unbox = TRUE)
}

if (!all(nzchar(c(system.file(package = "jsonlite"), system.file(package = "lmtest"))))) quit(status = 3)
tryCatch(suppressMessages(suppressWarnings(answer())), error = function(error) {
  message(conditionMessage(error))
  quit(status = 1)
})
