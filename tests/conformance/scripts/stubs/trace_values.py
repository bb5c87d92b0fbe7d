"""Run a package's tests, and record the kinds of value that its parameters, results and variables take.

usage: trace_values.py PACKAGE OUTPUT.json [PYTEST ARGUMENTS]...

The output maps each slot to the shapes seen in it. A slot is `module:Class.function(parameter)`,
`module:function()` or `module:Class.variable`. A shape is the names of a value's classes, and the shapes of its items.
A call that raises is left out, since tests pass wrong arguments on purpose.
"""

import importlib.util
import inspect
import json
import sys
from collections import Counter, defaultdict
from itertools import islice
from pathlib import Path
from types import CodeType, FrameType
from typing import Any

import pytest

# Later calls of a function in the same test are not looked at, which keeps a run to minutes.
CALLS_PER_TEST = 25
ITEMS_PER_VALUE = 8
SUSPENDS = inspect.CO_GENERATOR | inspect.CO_ASYNC_GENERATOR

Shape = tuple[tuple[str, ...], tuple[Any, ...]]
monitoring = sys.monitoring


def shape(value: Any, depth: int = 2) -> Shape:
    kind = type(value)
    names = tuple(base.__name__ for base in kind.__mro__)
    items: list[Any] = []
    if kind is bool:
        names = (str(value), *names)
    elif hasattr(kind, "__next__"):
        names = (*names, "Iterator")
    elif depth and kind is dict:
        items = [part for pair in islice(value.items(), ITEMS_PER_VALUE // 2) for part in pair]
    elif depth and kind in (list, tuple, set, frozenset):
        items = list(islice(value, ITEMS_PER_VALUE))
    return names, tuple(shape(item, depth - 1) for item in items)


class Tracer:
    def __init__(self, package: str) -> None:
        spec = importlib.util.find_spec(package)
        assert spec and spec.origin, f"{package} cannot be imported"
        self.package, self.folder = package, str(Path(spec.origin).parent)
        self.seen: defaultdict[str, set[Shape]] = defaultdict(set)
        self.calls: Counter[CodeType] = Counter()
        self.arguments: dict[int, list[tuple[str, Shape]]] = {}

    def is_traced(self, code: CodeType) -> bool:
        path = code.co_filename
        return path.startswith(self.folder) and "/tests/" not in path and "<" not in code.co_qualname

    def on_start(self, code: CodeType, _offset: int) -> Any:
        self.calls[code] += 1
        if not self.is_traced(code) or self.calls[code] > CALLS_PER_TEST:
            return monitoring.DISABLE
        frame = sys._getframe(1)
        names, values = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount], frame.f_locals
        self.arguments[id(frame)] = [(name, shape(values[name])) for name in names]
        return None

    def on_return(self, code: CodeType, _offset: int, value: Any) -> Any:
        return self.on_exit(sys._getframe(1), "return" if code.co_flags & SUSPENDS else "", value)

    def on_yield(self, code: CodeType, _offset: int, value: Any) -> Any:
        return self.on_exit(sys._getframe(1), "yield", value)

    def on_exit(self, frame: FrameType, how: str, value: Any) -> Any:
        code = frame.f_code
        if not self.is_traced(code) or self.calls[code] > CALLS_PER_TEST:
            return monitoring.DISABLE
        self.calls[code] += how == "yield"
        function = f"{frame.f_globals['__name__']}:{code.co_qualname}"
        self.seen[f"{function}(){how}"].add(shape(value))
        for name, argument in self.arguments.pop(id(frame), []):
            self.seen[f"{function}({name})"].add(argument)
        if code.co_argcount and code.co_varnames[0] == "self":
            self.note_instance(frame.f_locals.get("self"))
        return None

    def note_instance(self, instance: Any) -> None:
        try:
            self.note_members(type(instance), object.__getattribute__(instance, "__dict__"))
        except AttributeError:
            pass

    def note_members(self, kind: type, members: Any) -> None:
        """A value has to fit the type that each class of its owner declares."""
        owners = [base for base in kind.__mro__ if str(base.__module__).partition(".")[0] == self.package]
        for name, value in list(members.items()):
            if isinstance(name, str) and not name.startswith("_") and not inspect.ismemberdescriptor(value):
                seen = shape(value)
                for owner in owners:
                    self.seen[f"{owner.__module__}:{owner.__qualname__}.{name}"].add(seen)

    def note_modules(self) -> None:
        for name, module in list(sys.modules.items()):
            for variable, value in list(vars(module).items()) if name.partition(".")[0] == self.package else []:
                self.seen[f"{name}:{variable}"].add(shape(value))
                if isinstance(value, type) and value.__module__ == name:
                    self.note_members(value, vars(value))

    def pytest_runtest_setup(self) -> None:
        self.calls.clear()
        self.arguments.clear()
        monitoring.restart_events()


def main(package: str, output: str, *arguments: str) -> None:
    tracer, events, tool = Tracer(package), monitoring.events, monitoring.PROFILER_ID
    monitoring.use_tool_id(tool, "trace_values")
    monitoring.register_callback(tool, events.PY_START, tracer.on_start)
    monitoring.register_callback(tool, events.PY_RETURN, tracer.on_return)
    monitoring.register_callback(tool, events.PY_YIELD, tracer.on_yield)
    monitoring.set_events(tool, events.PY_START | events.PY_RETURN | events.PY_YIELD)
    status = pytest.main(["-q", "--tb=no", "-p", "no:cacheprovider", *arguments], plugins=[tracer])
    monitoring.set_events(tool, 0)
    if status not in (pytest.ExitCode.OK, pytest.ExitCode.TESTS_FAILED):
        sys.exit(f"the tests did not run: {status}")
    tracer.note_modules()
    Path(output).write_text(json.dumps({slot: list(shapes) for slot, shapes in tracer.seen.items()}))


if __name__ == "__main__":
    main(*sys.argv[1:])
