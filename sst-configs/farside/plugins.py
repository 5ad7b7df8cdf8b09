"""Folders in which each file is one command, preset or topology, found by its name."""

from __future__ import annotations

import importlib
import pkgutil
from types import ModuleType

from farside.errors import InputError


def names(package: ModuleType) -> list[str]:
    return [module.name for module in pkgutil.iter_modules(package.__path__)]


def load(package: ModuleType, name: str) -> ModuleType:
    name = next((one for one in names(package) if one.lower() == name.strip().lower()), name)
    if name not in names(package):
        kind = package.__name__.rpartition(".")[2]
        raise InputError(f"'{name}' is not one of the {kind}: {', '.join(names(package))}")
    return importlib.import_module(f"{package.__name__}.{name}")
