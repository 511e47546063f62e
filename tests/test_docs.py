import re
from pathlib import Path

from tictactoe_bot.standalone import settings

ROOT = Path(__file__).parents[1]


def read(name):
    return (ROOT / name).read_text("utf-8")


def test_the_engine_example_runs():
    scope = {}
    exec(re.search(r"```python\n(.*?)```", read("docs/architecture.md"), re.S)[1], scope)
    assert scope["board"].is_over()


def test_every_setting_is_documented():
    for page in ("docs/hosting.md", ".env.example"):
        assert [name for name in settings.NAMES if name not in read(page)] == []
