"""Packages in which each file adds one thing: a format, a feature, an output or a baseline."""

import pkgutil
from functools import cache
from importlib import import_module
from types import ModuleType
from typing import TypeVar

Base = TypeVar("Base")


@cache
def modules_in(package: str) -> dict[str, ModuleType]:
    found = pkgutil.iter_modules(import_module(package).__path__)
    return {module.name: import_module(f"{package}.{module.name}") for module in found}


def class_in(module: ModuleType, base: type[Base]) -> type[Base]:
    """Return the subclass of `base` that a module defines."""
    classes = (item for item in vars(module).values() if isinstance(item, type))
    return next(c for c in classes if issubclass(c, base) and c.__module__ == module.__name__)
