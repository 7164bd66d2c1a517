"""Small files, and the names of the choices and doubts that they raise."""

import json
import re

from tests.audit.support import lines, run


def table(name, header, *columns):
    return lines(name, header, *(",".join(map(str, row)) for row in zip(*columns, strict=True)))


def raised(line):
    result = run(f"score {line} --format json")
    if result.exit_code:
        return re.findall(r"--accept ([\w-]+)", result.stderr) or result.stderr
    return sorted({each["doubt"] for each in json.loads(result.stdout)["doubts"]})
