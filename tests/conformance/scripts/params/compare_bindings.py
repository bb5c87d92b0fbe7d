"""Checks that the module `bound` has the params of the module `params`, with the same names and values."""

import dataclasses
import enum
import importlib
import pickle

params, bound = map(importlib.import_module, ["params", "bound"])

for plain in params.PARAMS.values():
    twin, stored = getattr(bound, plain.__name__), plain().serialize()
    value = twin()
    assert (twin.NAME, twin.TAG, value.serialize()) == (plain.NAME, plain.TAG, stored)
    assert bound.deserialize_any(stored) == value == pickle.loads(pickle.dumps(value))
    keywords = {}
    for field in dataclasses.fields(plain):
        ours = keywords[field.name] = getattr(value, field.name)
        if isinstance(field.default, enum.Enum):
            assert bound.to_string(ours) == params.to_string(field.default)
            members = type(field.default).__members__
            assert list(type(ours).__members__) == list(members)
        else:
            assert ours == field.default, (plain, field.name)
    assert twin(**keywords) == value

print(len(params.PARAMS), "params equal their dataclasses")
