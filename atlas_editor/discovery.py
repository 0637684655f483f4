"""Packages in which adding a module is all that it takes to add a command, a panel or the like."""

import importlib
import pkgutil
from types import ModuleType


def module_names(package: str) -> list[str]:
    """The package's modules, without importing them."""
    found = pkgutil.iter_modules(importlib.import_module(package).__path__)
    return sorted(module.name for module in found)


def modules(package: str) -> list[ModuleType]:
    return [importlib.import_module(f"{package}.{name}") for name in module_names(package)]
