"""What every local web app of Tidings shares: the server, its guard, and the frame of the page."""
