"""Car viewers: how each class of car is drawn and how its parts move."""
