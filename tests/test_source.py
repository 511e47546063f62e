"""Rules about the source that no linter knows."""

import ast
import re
from pathlib import Path

import tictactoe_bot
from tictactoe_bot.core.vanishing import MOVE_LIMIT, Vanishing, VanishingOffEdge

PACKAGE = Path(tictactoe_bot.__file__).parent


def files_with(pattern):
    sources = PACKAGE.rglob("*.py")
    return {str(p.relative_to(PACKAGE)) for p in sources if re.search(pattern, p.read_text(), re.M)}


def test_the_package_never_spells_its_own_name():
    assert files_with(r"^\s*(from|import) (tictactoe_)?bot\b") == set()


def test_one_file_calls_discord_py_s_http_client():
    assert files_with(r"\w\.http\b") == {"chat/undocumented.py"}


def test_a_rule_s_words_agree_with_its_number():
    assert all(f" {MOVE_LIMIT} " in board.rule for board in (Vanishing, VanishingOffEdge))


def nodes_of_type(node_type):
    """Yield each such node in the source, with where it is."""
    for path in PACKAGE.rglob("*.py"):
        if "migrations" not in path.parts:  # those that are released are never edited
            for node in ast.walk(ast.parse(path.read_text("utf-8"))):
                if isinstance(node, node_type):
                    yield f"{path.relative_to(PACKAGE)}:{node.lineno}", node


def test_no_class_is_built_from_more_than_five_parts():
    too_many = [
        place
        for place, function in nodes_of_type(ast.FunctionDef)
        if function.name == "__init__" and len(function.args.args[1:]) > 5
    ]
    assert too_many == []


def test_no_line_makes_several_unrelated_assignments():
    def is_swap(assign):
        """Return whether a value is made from another's target, so that two lines would not do."""
        targets = [ast.unparse(target) for target in assign.targets[0].elts]
        return targets[0] in map(ast.unparse, ast.walk(assign.value.elts[-1]))

    squeezed = [
        place
        for place, assign in nodes_of_type(ast.Assign)
        if isinstance(assign.targets[0], ast.Tuple) and isinstance(assign.value, ast.Tuple)
        if not is_swap(assign)
    ]
    assert squeezed == []


def test_no_arithmetic_is_done_with_a_comparison():
    with_comparison = [
        place
        for place, operation in nodes_of_type(ast.BinOp)
        if isinstance(operation.op, ast.Add | ast.Sub | ast.Mult)
        if isinstance(operation.left, ast.Compare) or isinstance(operation.right, ast.Compare)
    ]
    assert with_comparison == []
