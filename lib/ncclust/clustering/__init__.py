"""From neighbours to clusters, and the measures that score both."""
