"""Finds what Python could not: a module elsewhere in the project, one that is provided here, or a permissive one."""

import os
import sys
from importlib.machinery import ModuleSpec, PathFinder

from . import note
from .settings import ROOTS

_PROVIDED = [os.path.dirname(__file__) + "/provided"]
_STANDARD = getattr(sys, "stdlib_module_names", ("winreg", "msvcrt"))
_ALIASES = {"defusedxml": "xml", "simplejson": "json", "ujson": "json", "regex": "re", "tomli": "tomllib"}


def find(name, importer):
    top, _, rest = name.partition(".")
    if top in _STANDARD or top.startswith("_"):
        return None
    if rest:
        if not getattr(sys.modules.get(top), "__permissive__", False):
            return None
    elif own := PathFinder.find_spec(name, ROOTS):
        return own
    elif "PYTHONNOEXTRAS" in os.environ and _expects_failure(importer):
        return None
    elif provided := PathFinder.find_spec(name, _PROVIDED):
        note(name)
        return provided
    elif importer.f_code.co_filename == "<string>" and _expects_failure(importer):
        return None  # code that was built at run time gets no second run, and its handler may be what matters
    note(top)
    return ModuleSpec(name, _Loader(), is_package=not name.endswith(".__main__"))


def _expects_failure(frame):
    import dis

    entries = getattr(dis.Bytecode(frame.f_code), "exception_entries", None)
    if entries is None:
        return "ImportError" in frame.f_code.co_names
    return "find_spec" in frame.f_code.co_names or any(each.start <= frame.f_lasti < each.end for each in entries)


class _Loader:
    def create_module(self, spec):
        return None

    def get_code(self, name):
        return compile("", name, "exec")

    def exec_module(self, module):
        from .anything import fallback_for

        module.__permissive__, module.__version__, module.__all__ = True, "9.0.0", []
        module.__getattr__ = fallback = fallback_for(module.__name__)
        top, dot, rest = module.__name__.partition(".")
        if top in _ALIASES:
            real = _installed(_ALIASES[top] + dot + rest.replace("ElementTree", "etree.ElementTree"))
            if rest == "minidom":
                real = _installed("xml.dom.minidom")

            def from_real(name):
                if top == "defusedxml" and name in ("minidom", "ElementTree", "sax"):
                    raise AttributeError(name)  # so that it is imported as a submodule
                return getattr(real, name) if hasattr(real, name) else fallback(name)

            module.__getattr__ = from_real


def _installed(name):
    try:
        __import__(name)
    except ImportError:
        return None
    return sys.modules[name]
