"""For panels and platforms that start a file. It is the same as `python -m bot`."""

import runpy

runpy.run_module("bot", run_name="__main__")
