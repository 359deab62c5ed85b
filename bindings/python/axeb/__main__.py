"""`python -m axeb` runs the command, for installs whose scripts are not on the PATH."""

import os
import signal
import sys
from pathlib import Path

from . import _core

signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores it, and the command would too
os.execv(Path(_core.__file__).parent / "bin" / "axeb", ["axeb", *sys.argv[1:]])
