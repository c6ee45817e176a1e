"""Values made up from their declared types, for messages that no honest program would send."""

import numpy as np
from msgspec import inspect


def any_of(kind, chance, numbers):
    """Of the type that `inspect.type_info` describes, and so heard, but with no thought for what exists."""

    def one(part):
        return any_of(part, chance, numbers)

    def few():
        return range(chance.choice((0, 1, 2, 3, 3)))

    match kind:
        case inspect.StructType() | inspect.NamedTupleType():
            return kind.cls(**{field.name: one(field.type) for field in kind.fields})
        case inspect.UnionType():
            return one(chance.choice(kind.types))
        case inspect.TupleType():
            return tuple(map(one, kind.item_types))
        case inspect.CollectionType():
            return [one(kind.item_type) for _ in few()]
        case inspect.DictType():
            return {one(kind.key_type): one(kind.value_type) for _ in few()}
        case inspect.EnumType():
            return chance.choice(list(kind.cls))
        case inspect.CustomType():
            return np.resize(chance.choices(numbers, k=9), (len(few()), *chance.choice(((), (2,), (3,)))))
    choices = {
        inspect.IntType: numbers,
        inspect.FloatType: (*numbers, 1e-300, 0.5),
        inspect.BoolType: (False, True),
        inspect.StrType: ("", "a", "b c"),
    }
    return chance.choice(choices.get(type(kind), (None,)))
