def show_garden_paths() -> None:
    pass
