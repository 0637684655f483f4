import os
import sys
import tempfile
from pathlib import Path

import numba
import pytest

from atlas_editor.kernel_cache import ensure_kernel_cache

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="a user always has a cache there")


@pytest.fixture
def chosen(tmp_path, monkeypatch):
    """The folder that numba is given when only some places can be written to."""
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))

    def choose(writable):
        with monkeypatch.context() as patch:
            patch.setenv("NUMBA_CACHE_DIR", "")
            patch.setattr(os, "access", lambda path, mode: writable(path))
            ensure_kernel_cache()
            folder = os.environ["NUMBA_CACHE_DIR"]
            assert folder in ("", numba.config.CACHE_DIR)
        numba.config.reload_config()
        return folder and Path(folder)

    return choose


def test_numba_chooses_while_it_has_a_place(chosen):
    assert not chosen(lambda path: "atlas_editor" in path)
    assert not chosen(lambda path: "atlas_editor" not in path)


def test_a_read_only_install_and_home_get_one_private_folder(chosen, tmp_path):
    folder = chosen(lambda path: False)
    assert (folder.parent, folder.stat().st_mode & 0o777) == (tmp_path, 0o700)
    assert chosen(lambda path: False) == folder


def test_a_folder_that_others_can_write_to_is_not_used(chosen):
    (folder := chosen(lambda path: False)).chmod(0o777)
    assert chosen(lambda path: False) != folder
