"""Named inputs, a predictor, an interval and a domain: fitting, saving, loading and export."""
