"""The docs' links and anchors lead somewhere, and the files that they name exist."""

import re
from pathlib import Path

ROOT = Path(__file__).parent.parent
MANUAL = [ROOT / "README.md", *ROOT.glob("docs/*.md"), ROOT / "stress/model/README.md"]
# A name with a placeholder in it, or a file that the reader makes in a walk-through.
NOT_IN_THE_TREE = re.compile(r"[A-Z]{4}|^egs/(mine|my_corpus)/")


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text("utf-8"), flags=re.DOTALL)


def links(page):
    """Yield the file and the anchor of each link within the repository."""
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page)):
        yield (page.parent / path).resolve() if path else page, anchor


def anchors(page):
    """Return the anchors that GitHub gives the page's headings."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_link_leads_to_its_file_and_heading():
    broken = [
        (page.name, target.name, anchor)
        for page in [*MANUAL, ROOT / "CHANGELOG.md", *ROOT.glob("egs/*/RESULTS.md")]
        for target, anchor in links(page)
        if not target.exists() or (anchor and anchor not in anchors(target))
    ]
    assert not broken


def test_the_readme_lists_every_page():
    assert set(MANUAL[1:]) <= {target for target, _ in links(MANUAL[0])}


def test_every_source_file_that_a_page_names_exists():
    folders = ("stress", "local", "steps", "conf", "egs", "tests")
    tree = [path.as_posix() for folder in folders for path in (ROOT / folder).rglob("*")]
    missing = [
        (page.name, name)
        for page in MANUAL
        for name in re.findall(r"(?<![\w./])\w[\w/]*\.(?:py|sh|toml)\b", page.read_text("utf-8"))
        if not NOT_IN_THE_TREE.search(name)
        and not (ROOT / name).exists()
        and not any(path.endswith(f"/{name}") for path in tree)
    ]
    assert not missing
