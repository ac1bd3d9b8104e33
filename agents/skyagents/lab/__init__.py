"""The tactics lab: what strong play does under some rules, and what each order is worth."""
