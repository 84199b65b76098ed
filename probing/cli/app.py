"""`probing app`."""

import os
import subprocess
import sys

from typer import Context

from probing.folders import APP_ROOT


def app(context: Context) -> None:
    """Start the dashboard. Other options, such as --server.port, pass to Streamlit."""
    command = [sys.executable, "-m", "streamlit", "run", str(APP_ROOT / "app.py"), *context.args]
    if os.name == "nt":
        raise SystemExit(subprocess.call(command))
    # In this process's place, so that a signal to it stops the server.
    os.execv(sys.executable, command)
