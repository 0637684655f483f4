"""The script that menu entries run, as `python -P start.py`.

A file manager starts us inside the folder that was clicked, where `python -m` would import any
`numpy.py` that it finds. This also works from a checkout that is not installed.
"""

import runpy
import sys
from pathlib import Path

if __name__ == "__main__":
    if (home := str(Path(__file__).parents[2])) not in sys.path:
        sys.path.insert(0, home)
    runpy.run_module("atlas_editor", run_name="__main__")
