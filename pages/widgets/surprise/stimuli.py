def show_stimuli() -> None:
    pass
