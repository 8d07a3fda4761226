"""Usage: python -m generate SCHEMA_FILE, in this folder's parent.

Writes the calls and types of both clients from the output of `ttydrive schema`.
"""

import json
import sys
from pathlib import Path

from . import python, typescript
from .api import Api

api = Api(json.loads(Path(sys.argv[1]).read_text()))
for name, text in {**python.files(api), **typescript.files(api)}.items():
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(text)
