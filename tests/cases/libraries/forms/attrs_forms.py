from typing import ClassVar, Optional

import attr
import attrs
from attrs import Factory, define, field, validators

from .base import frozen_ib, slotted, value_class


@attr.s
class Old:
    ignored: int = 1
    typed = attr.ib(type=int)
    untyped = attr.ib(default=None)
    _private = attr.ib(factory=list)
    wrapped = frozen_ib(default=2)


@attr.s(auto_attribs=True)
class Automatic(Old):
    listed: list[int] = attr.Factory(list)
    shared: ClassVar[int] = 1


@define(kw_only=True)
class New:
    bounded: int = field(validator=[validators.ge(0), validators.instance_of(int)])
    optional: Optional[str] = None
    derived: int = Factory(lambda self: self.bounded, takes_self=True)
    by_method: int = field()
    init_name: int = field(alias="other", default=0)

    @by_method.default
    def _default(self):
        return 1


@attrs.define
class Unannotated:
    ignored: int = 0
    kept = field(default=1)


@value_class
class Frozen(New):
    optional: str


@slotted
class Partial:
    size: int


@attr.dataclass
class Egg:
    size: int = 0


class Undecorated(New):
    ignored: int = 0
