"""The kinds of drive. Each file here with a `KIND` is one, and gets a tab in the list of starts."""

import importlib
import pkgutil

from menu.kinds.kind import Kind

_MODULES = (importlib.import_module(f"{__name__}.{module.name}") for module in pkgutil.iter_modules(__path__))
KINDS: list[Kind] = sorted((each.KIND for each in _MODULES if hasattr(each, "KIND")), key=lambda kind: kind.order)
