"""What another program needs to load a captain: plain weights, and cases to check a port by."""
