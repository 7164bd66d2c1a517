"""Many runs in one audit: `file` reads a study, `running` judges it, and the rest are views."""
