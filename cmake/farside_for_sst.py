"""Imports the package that holds this file.

`sst` gets this folder on its PYTHONPATH in place of site-packages, whose other packages were built
for another interpreter.
"""

import importlib.util
import sys
from pathlib import Path

_source = Path(__file__).resolve().parents[2] / "__init__.py"
_spec = importlib.util.spec_from_file_location("farside", _source)
assert _spec is not None
assert _spec.loader is not None
sys.modules["farside"] = importlib.util.module_from_spec(_spec)
_spec.loader.exec_module(sys.modules["farside"])

if "sst" in sys.builtin_module_names:
    importlib.import_module("farside.element").check_inside_sst()
