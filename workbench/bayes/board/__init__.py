"""The board that runs in a browser: the calculator, the notebook widget and the What-if page."""
