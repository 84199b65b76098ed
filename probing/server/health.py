"""A container's health check: `python -m probing.server.health` exits with 0 if its server answers.

It reads the port and the path from the variables that give them to the server.
"""

import os
import sys
from contextlib import closing
from http.client import HTTPConnection, HTTPException

PORT_VARIABLE = "STREAMLIT_SERVER_PORT"
PATH_VARIABLE = "STREAMLIT_SERVER_BASE_URL_PATH"
_USUAL_PORT = 8501
_PATIENCE_SECONDS = 20  # Docker gives a check 30.


def health_path(base_path: str) -> str:
    """Return the path at which a server under `base_path` answers a health check.

    >>> health_path(""), health_path("/class/trees/")
    ('/_stcore/health', '/class/trees/_stcore/health')
    """
    return "/" + f"{base_path.strip('/')}/_stcore/health".lstrip("/")


def is_healthy(port: int, base_path: str = "", seconds: float = _PATIENCE_SECONDS) -> bool:
    """Ask the server on this machine. Unlike `urllib`, this never goes through a proxy."""
    with closing(HTTPConnection("127.0.0.1", port, timeout=seconds)) as connection:
        try:
            connection.request("GET", health_path(base_path))
            return connection.getresponse().status == 200
        except (OSError, HTTPException):
            return False


def main() -> None:
    port = int(os.environ.get(PORT_VARIABLE) or _USUAL_PORT)
    base_path = os.environ.get(PATH_VARIABLE, "")
    if not is_healthy(port, base_path):
        sys.exit(
            f"No server answers at {health_path(base_path)} on port {port}. In a container, give "
            f"the port as {PORT_VARIABLE} and the path as {PATH_VARIABLE}."
        )


if __name__ == "__main__":
    main()
