"""YAML as mappings, lists and text, and nothing else: YAML's own typing reads `1e-10` as text and `no` as false.

Built from the parser's events, so that the limits hold before anything is expanded and no tag is ever acted on.
"""

from typing import Any

import yaml

from regcheck import limits
from regcheck.errors import RegcheckError


def parse_yaml(text: str) -> Any:
    items: list[Any] = []
    enclosing: list[list[Any]] = []
    anchors: dict[str | None, str] = {}
    aliases = 0
    try:
        parser = (yaml.CBaseLoader if yaml.__with_libyaml__ else yaml.BaseLoader)(text)
        for event in iter(parser.get_event, None):
            if isinstance(event, yaml.ScalarEvent):
                items.append(event.value)
                if event.anchor:
                    anchors[event.anchor] = event.value
            elif isinstance(event, yaml.CollectionStartEvent):
                enclosing.append(items)
                items = []
                if len(enclosing) > limits.YAML_DEPTH:
                    raise RegcheckError(f"nested deeper than the limit of {limits.YAML_DEPTH} levels")
            elif isinstance(event, yaml.CollectionEndEvent):
                enclosing[-1].append(_mapping(items, event) if isinstance(event, yaml.MappingEndEvent) else items)
                items = enclosing.pop()
            elif isinstance(event, yaml.AliasEvent):
                aliases += 1
                if event.anchor not in anchors or aliases > limits.YAML_ALIASES:
                    raise RegcheckError(
                        f"past the limit of {limits.YAML_ALIASES} YAML aliases, each for a single value"
                    )
                items.append(anchors[event.anchor])
    except yaml.YAMLError as error:
        raise RegcheckError(f"not valid YAML: {' '.join(str(error).split())}") from None
    if len(items) != 1:
        raise RegcheckError("it must hold exactly one YAML document")
    return items[0]


def _mapping(items: list[Any], end: Any) -> dict[str, Any]:
    mapping = {key: value for key, value in zip(items[::2], items[1::2], strict=True) if isinstance(key, str)}
    if 2 * len(mapping) != len(items):
        raise RegcheckError(f"a key is repeated, or is not text, before line {end.start_mark.line + 1}")
    return mapping
