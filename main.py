"""Runs `python -m bot`, for hosting panels and platforms that can only start a file."""

import runpy

runpy.run_module("bot", run_name="__main__")
