"""The shape that docs/architecture.md promises. import-linter holds the order of the packages."""

import ast
import inspect
from collections import Counter, defaultdict
from graphlib import TopologicalSorter
from pathlib import Path

import grimp

import firth

SOURCE = Path(firth.__file__).parent
TREES = {path.relative_to(SOURCE): ast.parse(path.read_text("utf-8")) for path in sorted(SOURCE.rglob("*.py"))}
NAMED_TUPLE_MEMBERS = {"_asdict", "_fields", "_replace"}


def nodes(kind):
    return [(path, node) for path, tree in TREES.items() for node in ast.walk(tree) if isinstance(node, kind)]


def is_underscored(name):
    return name.startswith("_") and not name.endswith("__")


def test_no_modules_import_each_other_in_a_circle():
    """Imports inside functions count, and so do those for type checking."""
    graph = grimp.build_graph("firth", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    # Editors need the type of `Space.recipe`. Nothing imports it at run time.
    imports["firth.space._space"].remove("firth.contexts._recipe")
    assert len(list(TopologicalSorter(imports).static_order())) == len(TREES)


def test_no_package_touches_an_underscored_attribute_of_another():
    defined = defaultdict(set)
    for path, kind in nodes(ast.ClassDef):
        for node in ast.walk(kind):
            if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
                defined[path.parts[0]].add(node.name)
            elif isinstance(node, ast.Name | ast.Attribute) and isinstance(node.ctx, ast.Store):
                defined[path.parts[0]].add(getattr(node, "attr", None) or node.id)
    strangers = [
        f"{path}:{node.lineno}: {node.attr}"
        for path, node in nodes(ast.Attribute)
        if is_underscored(node.attr) and node.attr not in defined[path.parts[0]] | NAMED_TUPLE_MEMBERS
    ]
    assert strangers == []


def test_no_module_imports_an_underscored_name_from_another():
    modules = {path.parent.name if path.stem == "__init__" else path.stem for path in TREES}
    imported = [(path, alias.name) for path, node in nodes(ast.ImportFrom) for alias in node.names]
    assert [(path, name) for path, name in imported if is_underscored(name) and name not in modules] == []


def test_no_two_classes_have_one_name():
    uses = Counter(node.name for _, node in nodes(ast.ClassDef))
    assert [name for name, count in uses.items() if count > 1] == []


def public_things(module):
    for name in module.__all__:
        thing = getattr(module, name)
        yield f"{module.__name__}.{name}", thing
        if inspect.ismodule(thing):
            yield from public_things(thing)
        elif inspect.isclass(thing):
            for member, value in vars(thing).items():
                if member[0] != "_" and (inspect.isfunction(value) or isinstance(value, property | classmethod)):
                    yield f"{name}.{member}", getattr(thing, member)


def test_everything_public_has_a_docstring():
    things = dict(public_things(firth))
    assert "Corpus.build" in things
    assert [name for name, thing in things.items() if not inspect.getdoc(thing)] == []


def test_a_line_assigns_one_thing():
    """Unpacking one value is fine, and so are a swap and `while chunk := read()`."""
    crowded = [
        (path, node.lineno)
        for path, node in nodes(ast.Assign)
        if isinstance(node.targets[0], ast.Tuple)
        and isinstance(node.value, ast.Tuple)
        and set(map(ast.unparse, node.targets[0].elts)) != set(map(ast.unparse, node.value.elts))
    ]
    loop_conditions = {loop.test for _, loop in nodes(ast.While)}
    crowded += [(path, node.lineno) for path, node in nodes(ast.NamedExpr) if node not in loop_conditions]
    assert crowded == []
