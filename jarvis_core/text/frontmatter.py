"""A note's YAML or JSON frontmatter, read as text so that `no`, `007` and `1.10` stay what was typed."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice

import yaml

MAX_VALUES = 5_000
MAX_DEPTH = 8

_BLOCK = re.compile(r"\s*---[ \t]*\n(.*?)^(?:---|\.\.\.)[ \t]*$\n?", re.S | re.M)
_UNCLOSED = re.compile(r"\s*---[ \t]*\n((?:[^\n]*:.*\n?)(?:.+\n?)*)")
_TAG_LINES = re.compile(r"^tags?[ \t]*:.*(?:\n[ \t-].*)*", re.I | re.M)
_NULLS = {"", "~", "null", "Null", "NULL"}


@dataclass(frozen=True)
class Frontmatter:
    fields: dict[str, list[str]] = field(default_factory=dict)
    """Values by lower-case key. Nested keys are joined by dots, and a repeated key keeps every value."""
    raw: str = ""
    problem: str | None = None

    def values(self, *keys: str) -> list[str]:
        return [value for key in keys for value in self.fields.get(key, [])]


def split_frontmatter(text: str) -> tuple[Frontmatter, str]:
    """The frontmatter and the body. A block that cannot be parsed stays in the body, so that nothing is lost."""
    block = _BLOCK.match(text)
    if not block:
        if unclosed := _UNCLOSED.match(text):
            return Frontmatter(raw=unclosed[1], problem="it has no closing ---"), text
        return Frontmatter(), text
    try:
        return Frontmatter(_parse(block[1]), block[1]), text[block.end() :]
    except yaml.MarkedYAMLError as error:
        first_line = text.count("\n", 0, block.start(1)) + 1
        offset = error.problem_mark.line if error.problem_mark else 0
        problem = f"line {first_line + offset}: {error.problem}"
    except (yaml.YAMLError, ValueError) as error:
        problem = str(error).partition("\n")[0]
    return Frontmatter(raw=block[1], problem=problem), text


def _parse(block: str) -> dict[str, list[str]]:
    # libyaml recurses without a limit of its own.
    if sum(map(block.count, ("[", "{", "- ", "? ", ": "))) > 2 * MAX_VALUES:
        raise ValueError(f"it has more than {MAX_VALUES:,} values")
    block = re.sub(r"^[ \t]+", lambda indent: indent[0].expandtabs(2), block, flags=re.M)
    # `tags: #idea` is meant as a tag, where YAML sees a comment.
    block = _TAG_LINES.sub(lambda lines: re.sub(r"#(?=\w)", "", lines[0]), block)
    root = yaml.compose(block, Loader=yaml.CBaseLoader)
    if root is not None and not isinstance(root, yaml.MappingNode):
        raise ValueError("it is not a list of `key: value` lines")
    pairs = list(islice(_flatten("", root, 0), MAX_VALUES + 1)) if root else []
    if len(pairs) > MAX_VALUES:
        raise ValueError(f"it has more than {MAX_VALUES:,} values")
    fields: dict[str, list[str]] = {}
    for key, value in pairs:
        if value is not None:
            fields.setdefault(key, []).append(value)
    return fields


def _flatten(key: str, node: yaml.Node, depth: int) -> Iterator[tuple[str, str | None]]:
    """Each value under `node` with its dotted key.

    A node with no value yields None, so that the caller's limit also bounds a chain of YAML aliases.
    """
    if depth > MAX_DEPTH:
        raise ValueError(f"it is nested more than {MAX_DEPTH} deep")
    if isinstance(node, yaml.ScalarNode):
        is_null = not node.style and node.value in _NULLS
        text = "" if is_null else node.value.strip()
        yield key, text or None
    elif link := _unquoted_link(node):
        yield key, link
    else:
        yield key, None
        for item in node.value:
            if isinstance(node, yaml.SequenceNode):
                yield from _flatten(key, item, depth + 1)
            elif isinstance(item[0], yaml.ScalarNode):
                name, value = item
                nested_key = f"{key}.{name.value.strip().lower()}".lstrip(".")
                yield from _flatten(nested_key, value, depth + 1)


def _unquoted_link(node: yaml.Node) -> str | None:
    """The wikilink that `node` was typed as, if any. `[[Note]]` without quotes parses as a list in a list."""
    if isinstance(node, yaml.SequenceNode) and node.flow_style and len(node.value) == 1:
        inner = node.value[0]
        if isinstance(inner, yaml.SequenceNode) and all(isinstance(part, yaml.ScalarNode) for part in inner.value):
            return f"[[{', '.join(part.value for part in inner.value)}]]"
    return None
