# The build writes _api.py from the public headers.
from typing import Any

ffi: Any
