"""The README's table of packages is the order in which they may import each other."""

import re


def test_imports_run_one_way(root):
    table = (root / "README.md").read_text("utf-8").partition("| Packages | Job |")[2]
    order = re.findall(r"`(\w+)`", table.partition("\n\n")[0])
    assert set(order) == {path.parent.name for path in root.glob("stress/*/__init__.py")}
    backwards = [
        (str(path.relative_to(root)), imported)
        for place, package in enumerate(order)
        for path in (root / "stress" / package).rglob("*.py")
        for imported in re.findall(r"(?:from|import) stress\.(\w+)", path.read_text("utf-8"))
        if imported in order[place + 1 :]
    ]
    assert not backwards
