from tests import snippets
from tests.snippets import ROOT
from tictactoe_bot.standalone import settings


def read(name):
    return (ROOT / name).read_text("utf-8")


def test_the_engine_example_runs():
    scope = {}
    exec(snippets.ENGINE, scope)
    assert scope["board"].is_over()


def test_every_setting_is_documented():
    for page in ("docs/hosting.md", ".env.example"):
        assert [name for name in settings.SETTING_NAMES if name not in read(page)] == []


def test_no_other_page_has_a_snippet_that_nothing_runs():
    pages = [page.relative_to(ROOT) for page in (*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"))]
    assert {str(page) for page in pages if snippets.blocks(page)} == snippets.PAGES
