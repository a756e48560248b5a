"""The road book: what the teams, the police and the marshals each need to know."""
