"""What users write down: rules, weapons, hulls and scenarios, and the checks on them."""
