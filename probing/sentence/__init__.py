"""One sentence under a study's probes, at every layer.

text -> sentences.py -> run.py (probes.py) -> result.py
geometry.py and baselines.py draw on a result: its words in a plane, and its baselines.
service.py puts the stored examples and a cache in front, for the dashboard.
"""
