import ast

import pytest

from support import ROOT

MAY_IMPORT = {
    "timebase": [],
    "runtime": [],
    "wire": ["timebase"],
    "network": ["timebase", "runtime"],
    "simulators": ["wire", "network"],
    "connector": ["wire", "network"],
    "platform_stub": ["wire", "network"],
    "scenarios": ["simulators"],
    "reports": ["timebase"],
    "stage": ["scenarios", "platform_stub"],
    "conformance": ["stage", "connector", "reports"],
    "frontends": ["conformance"],
}


def allowed(folder):
    return {folder}.union(*map(allowed, MAY_IMPORT[folder]))


def imported_folders(path):
    depth = len(path.relative_to(ROOT).parts)
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.ImportFrom):
            assert node.level or not node.module.startswith("punchbench"), f"{path} must import relatively"
            if node.level == depth:
                yield node.module.split(".")[0]


@pytest.mark.parametrize("folder", MAY_IMPORT)
def test_each_folder_imports_only_what_it_may(folder):
    files = list((ROOT / folder).rglob("*.py"))
    assert files
    assert [(str(path), name) for path in files for name in imported_folders(path) if name not in allowed(folder)] == []
