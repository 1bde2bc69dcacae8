from offworld.planning.spec import parse_run_spec


def run_spec(world, seeds, player=None, **fields):
    """Takes the run's keys and the world's options side by side, as an experiment file does."""
    return parse_run_spec({"world": world, "seeds": seeds, "player": player} | fields, "The test")
