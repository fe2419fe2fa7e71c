"""Holds JSON to formats/schema.

usage: schemas.py SCHEMA    passes JSON Lines on once they all fit; no line at all is a failure
"""

import functools
import hashlib
import json
import os
import re
import sys
import warnings
from pathlib import Path
from typing import Any, Callable

SCHEMAS = Path(__file__).resolve().parents[3] / "formats" / "schema"
NUMBER = re.compile(r"0x[0-9a-f]+|[1-9][0-9]*")
NAME = re.compile(r'"(class|method|descriptor|file|name)": "[^"]+"')
LONGEST_BOUNDED_LIST = 2  # no schema counts the items of a longer list


@functools.cache
def load_validator(name: str) -> Any:
    import jsonschema  # type: ignore  # slow to import, and often not needed

    store = {}
    for path in SCHEMAS.glob("*.json"):
        schema = json.loads(path.read_text("utf-8"))
        store[path.as_uri()] = store[schema.get("$id", path.as_uri())] = schema
    uri = (SCHEMAS / f"{name}.json").as_uri()
    # The successor of RefResolver is missing from Debian 12 and Ubuntu 24.04.
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", DeprecationWarning)
        resolver = jsonschema.RefResolver(uri, store[uri], store)
    return jsonschema.validators.validator_for(store[uri])(store[uri], resolver=resolver)


def shape(value: Any) -> str:
    """The same for values that differ only in numbers and names."""
    return NAME.sub(r"\1", NUMBER.sub("1", json.dumps(value)))


def without_repeats(value: Any, identity: Callable[[Any], str]) -> Any:
    """Drops from the end of each list the items that have the identity of another."""
    if isinstance(value, dict):
        return {key: without_repeats(each, identity) for key, each in value.items()}
    if isinstance(value, list):
        kept = LONGEST_BOUNDED_LIST + 1
        items = [*value[:kept], *{identity(each): each for each in value[kept:]}.values()]
        return [without_repeats(each, identity) for each in items]
    return value


def valid_records_file() -> Path:
    """Shared by all tests of a build, and named by the schemas, so that a changed one starts anew."""
    schemas = b"".join(path.read_bytes() for path in sorted(SCHEMAS.glob("*.json")))
    folder = Path(os.environ.get("TOP_BUILDDIR") or os.environ["BATS_FILE_TMPDIR"], "tests")
    folder.mkdir(exist_ok=True)
    return folder / f"{hashlib.sha1(schemas).hexdigest()}.valid"


def first_violation(schema: str, records: list[Any], identity: Callable[[Any], str]) -> str:
    """Empty if all fit. Validation is slow, so each identity is validated once."""
    with valid_records_file().open("a+", buffering=1) as memory:
        memory.seek(0)
        valid = set(memory.read().split())
        for text, record in {identity(each): each for each in records}.items():
            key = hashlib.sha1(f"{schema} {text}".encode()).hexdigest()
            if key not in valid:
                for error in load_validator(schema).iter_errors(without_repeats(record, identity)):
                    return f"{error.json_path}: {error.message:.400}"
                print(key, file=memory)
    return ""


if __name__ == "__main__":
    lines = sys.stdin.readlines() or sys.exit("schemas.py: no input")
    if violation := first_violation(sys.argv[1], [json.loads(line) for line in lines], json.dumps):
        sys.exit(f"schema {sys.argv[1]}: {violation}")
    sys.stdout.writelines(lines)
