"""Exact precision, recall and F scores, as the f1spec specification defines them."""
