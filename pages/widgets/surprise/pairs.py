def show_pair_results() -> None:
    pass
