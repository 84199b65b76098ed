"""What this server's visitors may do."""

import streamlit as st

from probing.hosting import Permissions, permissions_at


def permissions() -> Permissions:
    return permissions_at(st.get_option("server.address"))
