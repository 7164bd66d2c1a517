"""The tolerance of a test case. [ROUND-TOLERANCE]"""

import struct

from f1spec.conformance.cases.expectation import Reading
from f1spec.tolerance import Tolerance, tolerance_for


def tolerance(reading: Reading, precision: int) -> Tolerance:
    """The tolerance for floats with this many bits of precision: 53, or 24 for float32."""
    return tolerance_for(
        precision,
        reading.options.average,
        reading.size,
        len(reading.labels),
        is_multilabel=reading.data.form != "1-D",
        weight=reading.total if reading.weighted else None,
        are_whole=reading.whole_weights,
    )


def fits_float32(number: float) -> bool:
    return abs(number) < 2.0**127 and (number,) == struct.unpack("f", struct.pack("f", number))
