"""The comparison of specification 1.1, kept so that its signatures and records still verify."""
