"""Z3 proves the specification's laws from the oracle's own code, run on symbols."""

import sys

import z3

from tests.evidence import formulas, inductions

LAWS = formulas.LAWS | inductions.LAWS
TIMEOUT = 60_000  # milliseconds for each proof


def attempt(claim, timeout=TIMEOUT):
    """None if the claim is proved; otherwise a counterexample, or why there is no proof."""
    solver = z3.SolverFor("QF_NRA")
    solver.set(timeout=timeout)
    solver.add(formulas.GIVEN, z3.Not(claim))
    verdict = solver.check()
    if verdict == z3.unsat:
        return None
    return f"counterexample {solver.model()}" if verdict == z3.sat else "unknown"


def main():
    failures = {name: attempt(law()) for name, law in LAWS.items()}
    for name, failure in failures.items():
        print(f"{name:32} {failure or 'proved'}")
    print(f"{sum(not each for each in failures.values())} of {len(failures)} theorems proved")
    return 1 if any(failures.values()) else 0


if __name__ == "__main__":
    sys.exit(main())
