"""Clitics and contractions by rule. They are closed classes, and news text shows few of them."""
