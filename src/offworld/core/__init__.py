"""The contracts between worlds, tables and players."""

import time

# A file of Offworld's that has changed since then may not be what this process runs.
IMPORTED_NS = time.time_ns()
