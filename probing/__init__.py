"""See what language models know of linguistic structure."""
