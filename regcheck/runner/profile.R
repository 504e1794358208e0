# R runs this at start-up in place of the user's .Rprofile. It keeps their libraries, and none of their other settings.
local({
  Sys.unsetenv("R_PROFILE_USER") # the user's profile may start R itself
  working <- getwd()
  profile <- Sys.getenv("REGCHECK_R_PROFILE")
  if (file.exists(profile)) {
    setwd(dirname(profile)) # it may run files from the working folder, which may be a stranger's
    sink(nullfile())
    try(suppressMessages(source(profile, local = new.env())), silent = TRUE)
    sink()
    setwd(working)
  }

  # The project's renv library comes last, and only if it is needed. renv's own start-up code is not run.
  project <- Sys.getenv("REGCHECK_RENV_PROJECT")
  is_absent <- function(package) !nzchar(system.file(package = package))
  if (nzchar(project) && any(vapply(c("jsonlite", "lmtest", "sandwich", "car"), is_absent, NA))) {
    version <- file.path(paste0("R-", getRversion()[, 1:2]), R.version$platform)
    root <- Sys.getenv("RENV_PATHS_LIBRARY", file.path(project, "renv", "library"))
    .libPaths(c(.libPaths(), file.path(c(root, list.dirs(root, recursive = FALSE)), version)))
  }

  for (package in c("methods", "utils", "stats", "splines")) library(package, character.only = TRUE)
  ours <- c(".GlobalEnv", "Autoloads", paste0("package:", c("base", "methods", "utils", "stats", "splines")))
  for (name in setdiff(search(), ours)) try(detach(name, character.only = TRUE, force = TRUE), silent = TRUE)
  rm(list = ls(globalenv(), all.names = TRUE), envir = globalenv())
  assign(".First", function() NULL, globalenv())
  options(
    contrasts = c(unordered = "contr.treatment", ordered = "contr.poly"), na.action = "na.omit",
    defaultPackages = character(), OutDec = ".", scipen = 0, digits = 7, warn = 0, error = NULL, echo = FALSE,
    encoding = "native.enc"
  )

  # Outside a UTF-8 locale, R spells a name in another script as <U+AC00>.
  has_utf8 <- function(locale) nzchar(suppressWarnings(Sys.setlocale("LC_CTYPE", locale))) && l10n_info()[["UTF-8"]]
  if (!l10n_info()[["UTF-8"]] && is.null(Find(has_utf8, c("C.UTF-8", "en_US.UTF-8", "UTF-8", ".UTF-8")))) {
    Find(has_utf8, tryCatch(suppressWarnings(system2("locale", "-a", stdout = TRUE)), error = function(error) NULL))
  }
  Sys.setlocale("LC_COLLATE", "C") # a factor's baseline depends on it
  Sys.setlocale("LC_TIME", "C") # and the names of months on this
  invisible()
})
