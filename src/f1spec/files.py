"""Writing a file without ever leaving half of one."""

import os
import shutil
import tempfile
from pathlib import Path


def write_atomically(path: Path, content: bytes) -> None:
    """Replace the file whole, or leave it as it was. A link is followed and a mode is kept."""
    path = path.resolve()
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".f1spec-") as folder:
        draft = Path(folder, "draft")
        with draft.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if path.exists():
            if not path.is_file():
                raise OSError(f"{path} is not a regular file")
            shutil.copymode(path, draft)
        draft.replace(path)
