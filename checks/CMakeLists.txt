# What users run.
