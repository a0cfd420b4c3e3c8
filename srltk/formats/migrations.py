"""Bringing the data of a stored model from an older format to the current one."""

from collections.abc import Callable, Iterator
from typing import Any

Data = dict[str, Any]


def _from_format_1(data: Data) -> None:
    """A kernel had at most a tree part and a vector part; now it is a list of terms."""
    for svm in _values_under("svm", data.get("pipelines", data)):
        old = svm["settings"]
        terms = [{"input": name, **old[name]} for name in ("trees", "vectors") if old[name]]
        svm["settings"] = {"terms": terms, "product": old["product"]}
    if "pipelines" in data:
        _labeller_from_format_1(data)


def _labeller_from_format_1(data: Data) -> None:
    """Its features were hashed to 31 bits, and it kept none of their names."""
    data["parser"] = None
    for pipeline in data["pipelines"]:
        local_models = pipeline["local_models"]
        pipeline["features_of"] = {
            each["task"]: each["inputs"]["features"] for each in local_models
        }
        for model in filter(None, [*local_models, pipeline["reranker"]]):
            model["hashing"] = {"indices": 2**31 - 17}
        if pipeline["reranker"]:
            pipeline["reranker"]["calibration"] = None


# Each changes, in place, the data of the format that it is listed under to that of the next.
MIGRATIONS: dict[int, Callable[[Data], None]] = {1: _from_format_1}


def _values_under(key: str, data: Any) -> Iterator[Any]:
    if isinstance(data, dict) and key in data:
        yield data[key]
    elif isinstance(data, dict | list):
        for value in data.values() if isinstance(data, dict) else data:
            yield from _values_under(key, value)
