"""Runs the Python blocks of a Markdown page, in order."""

import re
import sys
from pathlib import Path

blocks = re.findall(r"```python\n(.*?)```", Path(sys.argv[1]).read_text(), re.DOTALL)
assert blocks
exec("\n".join(blocks), {})
