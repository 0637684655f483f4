"""Symbolic links for tests."""

import os

import pytest


def link(path, target):
    if os.name == "nt":
        pytest.skip("links need a privilege on Windows")
    path.symlink_to(target)
