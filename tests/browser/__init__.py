"""This is a package, so that the browser and the server stop after its last test."""
