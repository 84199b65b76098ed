"""Surprise: what does the model expect, word by word?"""

from pages.widgets.surprise.garden_paths import show_garden_paths
from pages.widgets.surprise.pairs import show_pair_results
from pages.widgets.surprise.stimuli import show_stimuli

show_garden_paths()
show_pair_results()
show_stimuli()
