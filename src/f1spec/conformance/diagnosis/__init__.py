"""From failing cases to findings: grouping, shrinking, and naming a convention."""
