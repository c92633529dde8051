"""The two pipelines as functions, the settings of each method, and the joining of evidence."""
