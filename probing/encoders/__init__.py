"""Words to vectors, layer by layer."""
