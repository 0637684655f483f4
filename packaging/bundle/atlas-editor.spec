# PyInstaller's recipe, which packaging/build.py runs.
import sys
from pathlib import Path

from PyInstaller.utils.hooks import copy_metadata

ROOT = Path(SPECPATH).parents[1]
sys.path.insert(0, str(ROOT))

from atlas_editor import __version__
from atlas_editor.integration import icon
from atlas_editor.integration.launcher import WINDOWED_PROGRAM

files = [
    path.relative_to(ROOT)
    for path in sorted((ROOT / "atlas_editor").rglob("*"))
    if path.is_file() and "__pycache__" not in path.parts
]
# Commands, formats and panels are found by listing packages, so no import names them.
modules = {
    ".".join(path.with_suffix("").parts).removesuffix(".__init__"): path
    for path in files
    if path.suffix == ".py"
}
# numba names its cache after a kernel's source file. With no file, the name would follow the
# working folder, and each start from another folder would compile again.
kernels = [name for name, path in modules.items() if b"njit" in (ROOT / path).read_bytes()]

analysis = Analysis(
    [str(Path(SPECPATH, "start.py"))],
    pathex=[str(ROOT)],
    hiddenimports=list(modules),
    datas=[
        *((str(ROOT / path), str(path.parent)) for path in files if path.suffix != ".py"),
        *copy_metadata("PySide6_Essentials"),
    ],
    module_collection_mode=dict.fromkeys(kernels, "py"),
    # GNU readline is under the GPL. The rest are optional imports of libraries.
    excludes=[
        "readline", "tkinter", "pygame", "pytest", "hypothesis", "mypy", "scipy", "setuptools",
        "IPython", "matplotlib", "yaml", "pygments", "rich",
    ],
)
archive = PYZ(analysis.pure)


def program(name, *, console):
    picture = {"win32": str(icon.ICO)}.get(sys.platform)
    return EXE(
        archive, analysis.scripts, exclude_binaries=True, name=name, console=console, icon=picture
    )


programs = [program("atlas-editor", console=sys.platform != "darwin")]
if sys.platform == "win32":
    programs.append(program(Path(WINDOWED_PROGRAM).stem, console=False))
folder = COLLECT(*programs, analysis.binaries, analysis.datas, name="atlas-editor")
if sys.platform == "darwin":
    BUNDLE(
        folder,
        name="Atlas Editor.app",
        icon=str(icon.PNG),
        bundle_identifier="app.atlas-editor",
        version=__version__,
        info_plist={"NSHighResolutionCapable": True},
    )
