"""Counts the CPU cores that this process may use."""

import math
import os
import sys
from contextlib import suppress
from pathlib import Path

_CGROUP = Path("/sys/fs/cgroup")


def usable_cores() -> int:
    """Return how many cores this process may use. In a container, that is seldom all of them."""
    cores = _visible_cores()
    for read_quota in (_read_cgroup_v2_quota, _read_cgroup_v1_quota):
        # The files may be missing. With no quota, v2 has "max", which is no number, and v1 has -1.
        with suppress(OSError, ValueError):
            quota, period = read_quota()
            if quota <= 0:
                return cores
            return min(cores, math.ceil(quota / period))
    return cores


def _visible_cores() -> int:
    """Return how many cores this process can be scheduled on."""
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _read_cgroup_v2_quota() -> tuple[int, int]:
    """Return the CPU time that cgroup v2 allows in each period, and the period's length."""
    quota, period = (_CGROUP / "cpu.max").read_text().split()
    return int(quota), int(period)


def _read_cgroup_v1_quota() -> tuple[int, int]:
    """Return the CPU time that cgroup v1 allows in each period, and the period's length."""
    quota = (_CGROUP / "cpu/cpu.cfs_quota_us").read_text()
    period = (_CGROUP / "cpu/cpu.cfs_period_us").read_text()
    return int(quota), int(period)
