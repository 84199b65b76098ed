"""Figures and sentences as files to keep. Nothing here runs a model or needs a browser."""
