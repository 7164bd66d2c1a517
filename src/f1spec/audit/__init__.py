"""From files to counts, claims and the record. Its public surface is the command line."""

__all__: list[str] = []
