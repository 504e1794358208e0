# What both scripts here share, and the R side of exchange.py: a message as JSON, with its numbers beside it as doubles.

refuse <- function(problem, hint = "") {
  stop(structure(list(message = problem, hint = hint), class = c("refusal", "error", "condition")))
}

texts <- function(items) as.character(unlist(items))

read_question <- function(folder) {
  question <- jsonlite::read_json(file.path(folder, "question.json"))
  stream <- file(file.path(folder, "question.f64"), "rb")
  on.exit(close(stream))
  question$numbers <- lapply(question$lengths, function(length) {
    numbers <- readBin(stream, "double", length, endian = "little")
    replace(numbers, is.na(numbers), NA)
  })
  question
}

read_frame <- function(question, key) {
  columns <- question[[key]]
  if (length(columns) == 0) return(NULL)
  numbers <- matrix(question$numbers[[key]], ncol = length(columns))
  values <- lapply(seq_along(columns), function(at) {
    switch(columns[[at]]$type,
      number = numbers[, at],
      logical = as.logical(numbers[, at]),
      texts(columns[[at]]$texts)[numbers[, at]]
    )
  })
  list2DF(setNames(values, vapply(columns, `[[`, "", "name")))
}

# Each column is numbers, logical or text.
frame_message <- function(columns) {
  distinct <- lapply(columns, function(column) if (is.character(column)) unique(column[!is.na(column)]))
  describe <- function(name, column, texts) {
    type <- if (is.character(column)) "text" else if (is.logical(column)) "logical" else "number"
    list(name = name, type = type, texts = I(as.character(texts)))
  }
  as_numbers <- function(column, texts) if (is.character(column)) match(column, texts) else column
  list(columns = unname(Map(describe, names(columns), columns, distinct)), numbers = Map(as_numbers, columns, distinct))
}

# Names and levels may be any text, so they are never keys.
levels_message <- function(levels) {
  unname(Map(function(name, own) I(c(name, replace(own, is.na(own), "NA"))), names(levels), levels))
}

model_message <- function(fit, x) {
  list(
    columns = I(colnames(x)), terms = I(attr(terms(fit), "term.labels")), assign = I(attr(x, "assign")),
    factors = I(as.character(names(fit$contrasts))), levels = levels_message(fit$xlevels)
  )
}

check_size <- function(rows, columns, job) {
  if (columns > job$most_columns) refuse(paste("the model has more columns than the limit of", job$most_columns))
  if ((columns + 2) * rows > job$most_cells) refuse(paste("the model has more cells than the limit of", job$most_cells))
}

# `answer` takes the question, and gives a list whose `numbers` are vectors.
serve <- function(answer) {
  if (!requireNamespace("jsonlite", quietly = TRUE)) quit(status = 3)
  folder <- commandArgs(trailingOnly = TRUE)[1]
  reply <- tryCatch(suppressWarnings({
    question <- read_question(folder)
    if (question$needs_utf8 && !l10n_info()[["UTF-8"]]) {
      refuse("R has no UTF-8 locale, so it would misspell names that are not ASCII", "Install one, such as C.UTF-8.")
    }
    answer(question, folder)
  }), refusal = function(refusal) list(problem = refusal$message, hint = refusal$hint), error = function(error) {
    list(problem = paste("R could not fit the model:", conditionMessage(error)), hint = "")
  })
  numbers <- lapply(reply$numbers, unlist, use.names = FALSE)
  writeBin(as.numeric(unlist(numbers, use.names = FALSE)), file.path(folder, "reply.f64"), endian = "little")
  reply$numbers <- NULL
  reply$lengths <- as.list(lengths(numbers))
  jsonlite::write_json(reply, file.path(folder, "reply.json"), auto_unbox = TRUE, null = "null")
}
