# Runs the script that REGCHECK_R_SCRIPT names, with the user's libraries and none of their other settings.

# The user's own profile may add libraries. It may also run files from the working folder, which may be a stranger's.
local({
  profile <- Sys.getenv("R_PROFILE_USER")
  profile <- normalizePath(if (nzchar(profile)) profile else "~/.Rprofile", mustWork = FALSE)
  if (file.exists(profile)) {
    working <- setwd(dirname(profile))
    try(suppressMessages(utils::capture.output(source(profile, local = new.env()))), silent = TRUE)
    setwd(working)
  }
})

# Whatever a profile defined, attached or set could change a fit.
rm(list = ls(all.names = TRUE))
local({
  packages <- c("methods", "utils", "stats", "splines")
  for (name in setdiff(search(), c(".GlobalEnv", "Autoloads", paste0("package:", c("base", packages))))) {
    try(detach(name, character.only = TRUE, force = TRUE), silent = TRUE)
  }
  for (package in packages) library(package, character.only = TRUE)
  options(
    contrasts = c(unordered = "contr.treatment", ordered = "contr.poly"), na.action = "na.omit",
    OutDec = ".", scipen = 0, digits = 7, warn = 0, error = NULL, echo = FALSE, encoding = "native.enc"
  )
})

# The project's renv library comes last, and only if it is needed. renv's own start-up code is not run.
local({
  project <- Sys.getenv("REGCHECK_RENV_PROJECT")
  is_absent <- function(package) !nzchar(system.file(package = package))
  if (nzchar(project) && any(vapply(c("jsonlite", "lmtest", "sandwich", "car"), is_absent, NA))) {
    root <- Sys.getenv("RENV_PATHS_LIBRARY", file.path(project, "renv", "library"))
    systems <- c(root, list.dirs(root, recursive = FALSE)) # newer versions of renv add a folder for the system
    libraries <- file.path(systems, paste0("R-", getRversion()[, 1:2]), R.version$platform)
    .libPaths(c(.libPaths(), libraries), include.site = FALSE)
  }
})

# Outside a UTF-8 locale, R spells a name in another script as <U+AC00>.
local({
  has_utf8 <- function(locale) nzchar(suppressWarnings(Sys.setlocale("LC_CTYPE", locale))) && l10n_info()[["UTF-8"]]
  if (!l10n_info()[["UTF-8"]] && is.null(Find(has_utf8, c("C.UTF-8", "en_US.UTF-8", "UTF-8", ".UTF-8")))) {
    Find(has_utf8, tryCatch(suppressWarnings(system2("locale", "-a", stdout = TRUE)), error = function(error) NULL))
  }
  Sys.setlocale("LC_COLLATE", "C") # a factor's baseline depends on it
  Sys.setlocale("LC_TIME", "C") # and the names of months on this
  invisible()
})

source(Sys.getenv("REGCHECK_R_SCRIPT"))
