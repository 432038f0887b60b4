"""Sources and options, as the process wants them. It has a working folder of its own, so every path is made whole."""

import json
import os
from collections.abc import Mapping

from ._process import to_json

PathLike = str | os.PathLike[str]
#: A config as a dictionary or a file, a bake's folder, or a world's Planet.json.
Source = PathLike | Mapping[str, object]
#: Values in place of a config's own, by path, such as {"layers[1].min_diameter": 2}.
Overrides = Mapping[str, object]


def whole(path: PathLike | None) -> str | None:
    return None if path is None else os.path.abspath(path)


def camel_case(options: Mapping[str, object]) -> dict[str, object]:
    """Less those that are None."""
    named = ((name.split("_"), value) for name, value in options.items() if value is not None)
    return {first + "".join(map(str.title, rest)): value for (first, *rest), value in named}


def job(source: Source, folder: PathLike | None, **options: object) -> dict[str, object]:
    """A copy, which later changes to the caller's config do not reach."""
    given = {
        "source": source if isinstance(source, Mapping) else whole(source),
        "options": camel_case({"folder": whole(folder or "."), **options}),
    }
    return dict(json.loads(to_json(given)))
