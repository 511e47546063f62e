from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture
async def example(request, world, tmp_path, monkeypatch):
    """Load the test module's EXAMPLE as the setting EXTENSIONS would, now and at each restart."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(EXAMPLES)
    world.extensions = [request.module.EXAMPLE]
    await world.bot.load_extensions(world.extensions)
