"""What a circuit computes, as a formula: named gates, minimal two-level forms, Karnaugh maps."""
