"""All that only studies of earlier releases need.

`outdated` and `overlap` flag old rows when a study is read. `migration` puts them right when the
study next runs, with the help of `repooling`.
"""
