"""Takes the types out of TypeScript, so that a Node with no compiler can run it."""

from tree_sitter import Node

from skillscan.model.skill import FileType
from skillscan.static.code.languages import parser, text_of

_DECLARATIONS = frozenset({"interface_declaration", "type_alias_declaration"})
_ERASED = (
    "type_annotation type_arguments type_parameters type_predicate_annotation asserts_annotation implements_clause"
    " accessibility_modifier override_modifier ambient_declaration function_signature abstract_method_signature"
    " method_signature index_signature readonly abstract declare"
)
_ERASED_TYPES = frozenset(_ERASED.split())
_NO_CODE = frozenset({"type", "ambient_declaration", "function_signature"})
_MARKED = frozenset({"optional_parameter", "public_field_definition", "non_null_expression", "variable_declarator"})


def without_types(source: str) -> str:
    raw = source.encode(errors="replace")
    pieces, at = [], 0
    root = parser(FileType.TYPESCRIPT).parse(raw).root_node
    waiting = [(each, root) for each in reversed(root.children)]
    while waiting:
        node, parent = waiting.pop()
        if (text := _replacement(node, parent)) is None:
            waiting += [(each, node) for each in reversed(node.children)]
        else:
            pieces += [raw[at : node.start_byte], text.encode()]
            at = node.end_byte
    return b"".join([*pieces, raw[at:]]).decode(errors="replace")


def _replacement(node: Node, parent: Node) -> str | None:
    if node.type in _DECLARATIONS:  # another file may import it by name
        return f"var {text_of(node.child_by_field_name('name'))};" if parent.type == "export_statement" else ""
    if node.type == "enum_declaration":
        return _enumeration(node)
    if node.type in ("import_statement", "export_statement") and any(each.type in _NO_CODE for each in node.children):
        return ""
    if node.type == "{" and parent.type == "statement_block":
        return "{" + _parameter_properties(parent.parent)
    is_cast = parent.type in ("as_expression", "satisfies_expression") and node != parent.children[0]
    is_mark = node.type in ("?", "!") and parent.type in _MARKED
    is_keyword = node.type == "type" and parent.type.endswith("_specifier")
    return "" if node.type in _ERASED_TYPES or is_cast or is_mark or is_keyword else None


def _enumeration(node: Node) -> str:
    body = node.child_by_field_name("body")
    members = [each for each in (body.named_children if body else ()) if each.type != "comment"]
    pairs = (
        f"{text_of(each.child_by_field_name('name') or each)}: {text_of(each.child_by_field_name('value')) or number}"
        for number, each in enumerate(members)
    )
    return f"var {text_of(node.child_by_field_name('name'))} = {{{', '.join(pairs)}}};"


def _parameter_properties(method: Node | None) -> str:
    """`constructor(private name)` also assigns `this.name`."""
    parameters = method.child_by_field_name("parameters") if method else None
    names = [
        text_of(each.child_by_field_name("pattern"))
        for each in (parameters.named_children if parameters else ())
        if any(part.type in ("accessibility_modifier", "readonly") for part in each.children)
    ]
    is_derived = bool(names) and "super(" in text_of(method)  # there, `this` does not exist yet
    return "" if is_derived else "".join(f"this.{name} = {name};" for name in names)
