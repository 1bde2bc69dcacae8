"""What the Gymnasium and PettingZoo environments share."""
