"""Keeping uploaded files from filling the server's memory."""

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile

from probing.server.uploads import largest_upload


def upload_megabytes(limit: int | None = None) -> int:
    """Return `limit` in megabytes, or the host's limit if that is lower.

    `limit` is in bytes, and by default it is the limit for a corpus.
    """
    return min((limit or largest_upload()) >> 20, st.get_option("server.maxUploadSize"))


def release_upload(file: UploadedFile) -> None:
    """Free the file of an uploader that is about to get a new key.

    Streamlit would otherwise keep it for the whole visit.
    """
    context = get_script_run_ctx()
    if not context:
        return
    remove = getattr(context.uploaded_file_mgr, "remove_file", None)
    if remove:
        remove(context.session_id, file.file_id)
