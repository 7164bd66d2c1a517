from tests.audit.support import folder  # noqa: F401
