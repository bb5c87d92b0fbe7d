from dataclasses import fields


class _Union:
    @classmethod
    def create(cls, **arm):
        union = cls(**{field.name: None for field in fields(cls)} | arm)
        union.arm = next(iter(arm))
        return union
