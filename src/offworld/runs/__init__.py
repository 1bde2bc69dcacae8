"""From a plan to journals, and from journals to results."""
