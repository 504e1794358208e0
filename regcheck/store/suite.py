"""A folder of cases, each loaded only when it is asked for."""

import os
from collections.abc import Sequence
from fnmatch import fnmatchcase
from functools import cached_property
from pathlib import Path

from regcheck.errors import RegcheckError, listed, quoted, suggestion
from regcheck.model.case import Case
from regcheck.model.quantities import fold
from regcheck.store.folder import CASE_FILE, Folder
from regcheck.store.load import load_case


def bundled_fixtures() -> Path:
    package = Path(__file__).resolve().parent.parent
    return package / "fixtures" if (package / "fixtures").is_dir() else package.parent / "fixtures"


def matches(name: str, glob: str) -> bool:
    """Globs ignore letter case and the kind of separator, as names do."""
    alike = str.maketrans("._ ", "---")
    return fnmatchcase(name.casefold().translate(alike), glob.casefold().translate(alike)) or fold(name) == fold(glob)


class Suite:
    def __init__(self, fixtures: str | os.PathLike[str] | None = None, *, holding: Sequence[Case] = ()) -> None:
        """The cases under `fixtures`, which are the bundled ones by default, or else those that it is `holding`."""
        self._loaded = {case.id: case for case in holding}
        self._root = root = bundled_fixtures() if fixtures is None else Path(fixtures)
        if holding:
            self._paths = dict.fromkeys(self._loaded, "")
        elif os.path.lexists(root / CASE_FILE):
            self._paths = {os.path.basename(os.path.abspath(root)): ""}
        else:
            names = sorted(os.listdir(root)) if root.is_dir() else []
            self._paths = {
                name: name for name in names if name[0] != "." and os.path.lexists(f"{root}/{name}/{CASE_FILE}")
            }
        if not self._paths:
            raise RegcheckError(
                f"{root} holds no cases" if root.is_dir() else f"{root} is not a folder",
                f"Give a folder with a {CASE_FILE}, or a folder of such folders.",
            )
        self.ids = list(self._paths)

    def folder(self, id: str) -> Folder:
        return Folder(self._root / self._paths[id], self._root)

    def __getitem__(self, id: str) -> Case:
        if id not in self._loaded:
            self._loaded[id] = load_case(id, self.folder(id))
        return self._loaded[id]

    def spelt(self, name: str) -> str | None:
        """The id that `name` spells, if exactly one."""
        return name if name in self._paths else self._by_spelling.get(fold(name))

    @cached_property
    def _by_spelling(self) -> dict[str, str | None]:
        ids: dict[str, str | None] = {}
        for id in self.ids:
            ids[fold(id)] = None if fold(id) in ids else id
        return ids

    def find(self, name: str) -> str:
        if id := self.spelt(name):
            return id
        raise RegcheckError(f"unknown case {quoted(name)}", self._hint(name))

    def select(self, globs: Sequence[str] = (), tags: Sequence[str] = ()) -> list[str]:
        """The ids that match any of the globs and carry any of the tags. Each selector must match something."""
        for glob in globs:
            if not any(matches(id, glob) for id in self.ids):
                raise RegcheckError(f"no case matches {quoted(glob)}", self._hint(glob))
        ids = [id for id in self.ids if not globs or any(matches(id, glob) for glob in globs)]
        for tag in tags:
            if not any(self._has_tag(id, tag) for id in ids):
                known = sorted({known for id in ids for known in self[id].tags})
                among = " among those selected" if globs else ""
                raise RegcheckError(
                    f"no case{among} has the tag {quoted(tag)}", f"Their tags are {listed(known, 30) or 'none'}."
                )
        return [id for id in ids if not tags or any(self._has_tag(id, tag) for tag in tags)]

    def _has_tag(self, id: str, tag: str) -> bool:
        return fold(tag) in map(fold, self[id].tags)

    def _hint(self, name: str) -> str:
        return suggestion(
            name, self.ids, "`regcheck list cases` shows the ids. For your own cases, add --fixtures DIR."
        )
