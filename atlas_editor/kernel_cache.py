"""A place for compiled kernels where numba finds none, and would refuse to load them."""

import os
import sys


def ensure_kernel_cache() -> None:
    """Nothing changes unless both the install folder and the user's cache are read-only."""
    if sys.platform == "win32" or os.environ.get("NUMBA_CACHE_DIR"):
        return
    if _can_make(os.path.join(os.path.dirname(__file__), "__pycache__")) or _can_make(_users()):
        return
    os.environ["NUMBA_CACHE_DIR"] = _private_folder()
    if numba := sys.modules.get("numba"):
        numba.config.reload_config()


def _users() -> str:
    if sys.platform == "darwin":
        return os.path.expanduser("~/Library/Caches/numba")
    return os.path.join(os.environ.get("XDG_CACHE_HOME", os.path.expanduser("~/.cache")), "numba")


def _can_make(folder: str) -> bool:
    folder = os.path.abspath(folder)
    while not os.path.exists(folder):
        folder = os.path.dirname(folder)
    return os.path.isdir(folder) and os.access(folder, os.W_OK | os.X_OK)


def _private_folder() -> str:
    """The cache holds code that gets run, so no other user may be able to write to it."""
    import stat
    import tempfile

    folder = os.path.join(tempfile.gettempdir(), f"atlas-editor-{os.getuid()}-kernels")
    try:
        os.mkdir(folder, 0o700)
    except FileExistsError:
        status = os.lstat(folder)
        if (
            status.st_uid != os.getuid()
            or not stat.S_ISDIR(status.st_mode)
            or status.st_mode & 0o77
        ):
            return tempfile.mkdtemp(prefix="atlas-editor-")
    return folder
