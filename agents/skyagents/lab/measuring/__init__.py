"""One adaptation: captains learn each trial of a study, and are then watched in it."""
