"""The published baselines. Each is a function that fills a `Selector`, and a row in `summarizers.methods`."""
