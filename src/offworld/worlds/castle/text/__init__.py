"""All that a player reads: the rulebook from `Rules`, and the observation and map from a `View`."""
