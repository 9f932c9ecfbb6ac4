"""Users' files in and out, and the literature databases."""
